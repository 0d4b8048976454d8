// Command viewer is "evals viewer" on its own.
package main

import (
	"evals/pkg/cli"
)

func main() { cli.Main(cli.Viewer()) }
