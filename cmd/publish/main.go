// Command publish is "evals publish" on its own.
package main

import (
	"evals/pkg/cli"
	"evals/pkg/cli/publish"
)

func main() { cli.Main(publish.Command()) }
