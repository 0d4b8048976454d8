// Command dedup is "evals dedup" on its own.
package main

import (
	"evals/pkg/cli"
	"evals/pkg/cli/dedup"
)

func main() { cli.Main(dedup.Command()) }
