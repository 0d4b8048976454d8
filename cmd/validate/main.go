// Command validate is "evals validate" on its own.
package main

import (
	"evals/pkg/cli"
	"evals/pkg/cli/validate"
)

func main() { cli.Main(validate.Command()) }
