// Command pipeline_io is "evals pipeline_io" on its own.
package main

import (
	"evals/pkg/cli"
	"evals/pkg/cmd/pipelineio"
)

func main() { cli.Main(pipelineio.Command()) }
