// Package docs holds the manual, the skills and the help texts to the real commands and files.
package docs

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"

	"evals/pkg/cli"
	"evals/pkg/cmd/root"
)

var (
	repository = os.DirFS("../..")
	// A command starts a code span, a line of a block, or the run: of a workflow.
	shownCommand = regexp.MustCompile("(?m)(?:`|^ *|run: |\\$ )evals ([a-z_][^`\n#|;&]*)")
	link         = regexp.MustCompile(`\]\(([^)#:]+)(?:#[^)]*)?\)`)
	quoted       = regexp.MustCompile(`'[^']*'|"[^"]*"`)
)

func pages(t *testing.T) map[string]string {
	t.Helper()
	texts := map[string]string{}
	for _, pattern := range []string{"*.md", "docs/*.md", "contract/*.md", "skills/*/*.md", "agents/*.md", "prompts/*.md", "examples/*/README.md"} {
		files, err := fs.Glob(repository, pattern)
		if err != nil || len(files) == 0 {
			t.Fatalf("%s: no pages (%v)", pattern, err)
		}
		for _, file := range files {
			text, err := fs.ReadFile(repository, file)
			if err != nil {
				t.Fatal(err)
			}
			texts[file] = string(text)
		}
	}
	return texts
}

func checkCommands(t *testing.T, where, text string) {
	t.Helper()
	for _, match := range shownCommand.FindAllStringSubmatch(text, -1) {
		command := root.Command()
		for word := range strings.FieldsSeq(quoted.ReplaceAllString(match[1], "TEXT")) {
			word = strings.Trim(word, "[]")
			name, isFlag := strings.CutPrefix(word, "--")
			name, _, _ = strings.Cut(name, "=")
			flags, _ := command.Flags()
			if word == "--" {
				break
			} else if sub := command.Find(word); sub != nil {
				command = sub
			} else if command.Name == "evals" || isFlag && name != "help" && flags.Lookup(name) == nil {
				t.Errorf("%s: `evals %s`: %s has no %s", where, match[1], command.Name, word)
				break
			}
		}
	}
}

func TestEveryCommandShownExists(t *testing.T) {
	for file, text := range pages(t) {
		checkCommands(t, file, text)
	}
}

func TestEveryCommandHasASoundExample(t *testing.T) {
	var visit func(*cli.Command)
	visit = func(command *cli.Command) {
		if command.Example == "" {
			t.Errorf("%s has no example", command.Name)
		}
		checkCommands(t, command.Name+" --help", command.Example)
		for _, sub := range command.Sub {
			visit(sub)
		}
	}
	visit(root.Command())
}

func TestEveryLinkLeadsToAFile(t *testing.T) {
	for file, text := range pages(t) {
		for _, match := range link.FindAllStringSubmatch(text, -1) {
			if _, err := fs.Stat(repository, path.Join(path.Dir(file), match[1])); err != nil {
				t.Errorf("%s: %v", file, err)
			}
		}
	}
}
