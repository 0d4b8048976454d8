// Command pipeline_io is "evals pipeline_io" on its own.
package main

import (
	"evals/pkg/cli"
)

func main() { cli.Main(cli.PipelineIO()) }
