// Command evals is the plugin's one binary.
package main

import (
	"evals/pkg/cli"
	"evals/pkg/cli/root"
)

func main() { cli.Main(root.Command()) }
