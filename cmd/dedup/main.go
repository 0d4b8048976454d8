// Command dedup is "evals dedup" on its own.
package main

import (
	"evals/pkg/cli"
)

func main() { cli.Main(cli.Dedup()) }
