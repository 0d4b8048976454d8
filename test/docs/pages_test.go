// Package docs holds the manual, the skills and the program's own messages to the real commands and files.
package docs

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	repository = os.DirFS("../..")
	link       = regexp.MustCompile(`\]\(([^)#:]+)(?:#[^)]*)?\)`)
)

// read returns the text of each of the project's own files whose name ends that way.
func read(t *testing.T, ending string) map[string]string {
	t.Helper()
	texts := map[string]string{}
	err := fs.WalkDir(repository, ".", func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && slices.Contains([]string{".git", "build", "node_modules", "testdata"}, entry.Name()):
			return fs.SkipDir
		case entry.IsDir() || !strings.HasSuffix(file, ending) || strings.HasSuffix(file, "_test.go"):
			return nil
		}
		text, err := fs.ReadFile(repository, file)
		texts[file] = string(text)
		return err
	})
	if err != nil || len(texts) == 0 {
		t.Fatalf("no *%s files (%v)", ending, err)
	}
	return texts
}

func TestEveryLinkLeadsToAFile(t *testing.T) {
	for file, text := range read(t, ".md") {
		for _, match := range link.FindAllStringSubmatch(text, -1) {
			if _, err := fs.Stat(repository, path.Join(path.Dir(file), match[1])); err != nil {
				t.Errorf("%s: %v", file, err)
			}
		}
	}
}
