package docs

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"evals/pkg/cli"
)

var (
	shellWord   = regexp.MustCompile(`(?:'[^']*'|"[^"]*"|[^\s;])+|;`)
	separator   = regexp.MustCompile(`^(?:--|;|&&|\\?\|\|?|<|2?>.*)$`)
	placeholder = regexp.MustCompile(`^[A-Z][A-Z_,]*$|[…*$%<]|\.\.\.`)
	launcher    = regexp.MustCompile(`(?:^|[/\\])(?:bin|build)[/\\](\w+)(?:\.cmd)?$`)
)

// A skill hands the user's flags to one command. Those not listed take none.
var skillCommands = map[string]string{"synthesize-graders": "start", "run": "run", "improve": "improve"}

// check holds snippets to the real commands, skills, make targets and Go packages.
func check(snippets []snippet) error {
	var problems []error
	for _, s := range snippets {
		for _, words := range simpleCommands(s.text) {
			if err := checkCommand(words, s.complete); err != nil {
				problems = append(problems, fmt.Errorf("`%s`: %w", s.text, err))
			}
		}
	}
	return errors.Join(problems...)
}

// simpleCommands splits a line at pipes, lists and redirections, and drops quotes and the brackets of a usage line.
func simpleCommands(line string) [][]string {
	commands := [][]string{nil}
	for _, word := range shellWord.FindAllString(line, -1) {
		if strings.HasPrefix(word, "#") {
			break
		}
		if separator.MatchString(word) {
			commands = append(commands, nil)
		} else {
			last := &commands[len(commands)-1]
			*last = append(*last, strings.Trim(strings.TrimSuffix(word, "]…"), `[]'"`))
		}
	}
	return slices.DeleteFunc(commands, func(words []string) bool { return words == nil })
}

func checkCommand(words []string, complete bool) error {
	evals := cli.Root()
	switch first := words[0]; {
	case first == "make":
		return checkTargets(words[1:])
	case first == "go":
		return checkPackages(words[1:])
	case strings.HasPrefix(first, "/evals:"):
		return checkSkill(strings.TrimRight(strings.TrimPrefix(first, "/evals:"), ".,:)"), words[1:])
	case strings.HasPrefix(first, "--"):
		return checkFlags(evals, words)
	case evals.Find(first) != nil:
		return checkArguments(evals, words, complete)
	}
	// Another program may run ours.
	for i, word := range words {
		if match := launcher.FindStringSubmatch(word); match != nil && evals.Find(match[1]) != nil {
			return checkArguments(evals.Find(match[1]), words[i+1:], complete)
		} else if word == "evals" || word == "evals.cmd" || match != nil && match[1] == "evals" {
			return checkArguments(evals, words[i+1:], complete)
		}
	}
	return nil
}

// checkArguments parses with the command's own flags, which also refuse a value of the wrong type.
func checkArguments(command *cli.Command, args []string, complete bool) error {
	flags := flagsOf(command)
	flags.SetInterspersed(len(command.Sub) == 0)
	if !complete {
		args = append(slices.Clip(args), "…")
	}
	err := flags.ParseAll(args, func(flag *pflag.Flag, value string) error {
		if placeholder.MatchString(value) {
			return nil
		}
		return flags.Set(flag.Name, value)
	})
	switch rest := flags.Args(); {
	case err != nil:
		return err
	case len(rest) == 0 || placeholder.MatchString(rest[0]):
		return nil
	case command.Find(rest[0]) != nil:
		return checkArguments(command.Find(rest[0]), rest[1:], complete)
	case len(command.Sub) > 0:
		return fmt.Errorf("%s has no command %s", command.Name, rest[0])
	case complete && command.Args == "":
		return fmt.Errorf("%s takes no argument, such as %s", command.Name, rest[0])
	}
	return nil
}

func checkSkill(name string, args []string) error {
	if _, err := fs.Stat(repository, path.Join("skills", name, "SKILL.md")); err != nil {
		return err
	}
	return checkFlags(cli.Root().Find(skillCommands[name]), args)
}

// checkFlags requires each long flag to belong to the command, or to one below it.
func checkFlags(command *cli.Command, words []string) error {
	for _, word := range words {
		flag, _, _ := strings.Cut(word, "=")
		if name := strings.TrimLeft(flag, "-"); flag == "--"+name && name != "" && !offers(command, name) {
			return fmt.Errorf("unknown flag: %s", flag)
		}
	}
	return nil
}

func offers(command *cli.Command, flag string) bool {
	return command != nil && (flagsOf(command).Lookup(flag) != nil ||
		slices.ContainsFunc(command.Sub, func(sub *cli.Command) bool { return offers(sub, flag) }))
}

func flagsOf(command *cli.Command) *pflag.FlagSet {
	flags, _ := command.Flags()
	flags.BoolP("help", "h", false, "")
	return flags
}

func checkTargets(targets []string) error {
	makefile, err := fs.ReadFile(repository, "Makefile")
	if err != nil {
		return err
	}
	for _, target := range targets {
		if !strings.Contains(string(makefile), "\n"+target+":") && !placeholder.MatchString(target) {
			return fmt.Errorf("the Makefile has no target %s", target)
		}
	}
	return nil
}

func checkPackages(args []string) error {
	for _, arg := range args {
		if folder, local := strings.CutPrefix(arg, "./"); local && !placeholder.MatchString(path.Base(folder)) {
			if _, err := fs.Stat(repository, path.Clean(folder)); err != nil {
				return err
			}
		}
	}
	return nil
}
