// Command validate is "evals validate" on its own.
package main

import (
	"evals/pkg/cli"
)

func main() { cli.Main(cli.Validate()) }
