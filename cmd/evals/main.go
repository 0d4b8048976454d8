// Command evals is the plugin's one binary.
package main

import (
	"evals/pkg/cli"
)

func main() { cli.Main(cli.Root()) }
