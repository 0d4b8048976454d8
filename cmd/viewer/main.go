// Command viewer is "evals viewer" on its own.
package main

import (
	"evals/pkg/cli"
	"evals/pkg/cli/viewer"
)

func main() { cli.Main(viewer.Command()) }
