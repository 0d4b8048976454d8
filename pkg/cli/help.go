package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/pflag"
)

func (c *Command) printHelp(w io.Writer, path string, flags *pflag.FlagSet) {
	args := c.Args
	if len(c.Sub) > 0 {
		args = "COMMAND"
	}
	fmt.Fprintf(w, "%s\n\nUsage: %s\n", c.Summary, strings.TrimSpace(path+" [flags] "+args))
	if c.Help != "" {
		fmt.Fprintf(w, "\n%s\n", strings.TrimSpace(c.Help))
	}
	if len(c.Sub) > 0 {
		fmt.Fprint(w, "\nCommands:\n")
		for _, sub := range c.Sub {
			fmt.Fprintf(w, "  %-14s %s\n", sub.Name, sub.Summary)
		}
	}
	const booleanSuffix = "[=true|false]" // noise on every switch; blanked rather than cut, to keep the columns
	fmt.Fprintf(w, "\nFlags:\n%s", strings.ReplaceAll(flags.FlagUsagesWrapped(110), booleanSuffix, strings.Repeat(" ", len(booleanSuffix))))
	if c.Example != "" {
		fmt.Fprint(w, "\nExample:\n")
		for line := range strings.Lines(strings.TrimSpace(c.Example)) {
			fmt.Fprintf(w, "  %s\n", strings.TrimSpace(line))
		}
	}
}
