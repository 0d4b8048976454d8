// Command pipeline_io is "evals pipeline_io" on its own.
package main

import (
	"evals/pkg/cli"
	"evals/pkg/cli/pipelineio"
)

func main() { cli.Main(pipelineio.Command()) }
