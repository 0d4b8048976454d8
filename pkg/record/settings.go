package record

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"evals/pkg/scan/repofiles"
)

// Product is the files that a command run here may load: its repository's or, outside one, this folder's.
func Product() fs.FS {
	home, _ := os.UserHomeDir() // a repository there holds settings, not a product
	for folder, _ := os.Getwd(); folder != filepath.Dir(folder) && folder != home; folder = filepath.Dir(folder) {
		if _, err := os.Stat(filepath.Join(folder, ".git")); err == nil {
			return os.DirFS(folder)
		}
	}
	return os.DirFS(".")
}

// variablesInFiles maps each variable that may get a value when the environment has none to the file that gives it.
func variablesInFiles(dir fs.FS) map[string]string {
	isDotenv := regexp.MustCompile(`(^|/)\.env[^/]*$|\.env$`)
	isTemplate := regexp.MustCompile(`(?i)(example|sample|template)[^/]*$|\.dist$`)
	isSettings := regexp.MustCompile(`\.(ya?ml|toml|properties)$`)
	isCode := regexp.MustCompile(`\.(py|ipynb|[cm]?[jt]sx?|go|rb|java|kt|scala|swift|dart|exs?|cs|php|rs|sh|ps1)$`)
	isNotProduct := regexp.MustCompile(`(?i)(^|[/_.-])(tests?|spec|mocks?|conftest)[/_.-]|(^|/)(\.|(site-packages|vendor|dist)/)`)

	found, code := map[string]string{}, newCodeReader()
	files, _ := repofiles.Walk(dir) // what cannot be listed cannot be run
	for _, file := range files {
		switch {
		case isDotenv.MatchString(file) && !isTemplate.MatchString(file):
			readDotenv(dir, file, file, found)
		case (isCode.MatchString(file) || isSettings.MatchString(file)) && !isNotProduct.MatchString(file):
			for _, name := range code.fallbacks(readSmall(dir, file), isCode.MatchString(file)) {
				if !isDotenv.MatchString(found[name]) {
					found[name] = file
				}
			}
		}
	}
	// python-dotenv, among others, looks in every folder above.
	for folder, _ := os.Getwd(); folder != filepath.Dir(folder); {
		folder = filepath.Dir(folder)
		readDotenv(os.DirFS(folder), ".env", filepath.Join(folder, ".env"), found)
	}
	return found
}

func readSmall(dir fs.FS, file string) string {
	const largest = 1 << 20
	if info, err := fs.Stat(dir, file); err != nil || !info.Mode().IsRegular() || info.Size() > largest {
		return ""
	}
	data, _ := fs.ReadFile(dir, file) // what cannot be read here cannot be read by the command
	return string(data)
}

func readDotenv(dir fs.FS, file, shownAs string, found map[string]string) {
	// A password manager serves the file through a pipe, which may hold anything and is not ours to drain.
	if info, err := fs.Stat(dir, file); err == nil && info.Mode()&fs.ModeNamedPipe != 0 {
		for _, vendor := range vendors() {
			found[vendor.variables[0]] = shownAs
		}
	}
	assignment := regexp.MustCompile(`(?m)^[\x{FEFF} \t]*(?:export[ \t]+)?(\w+)[ \t]*[=:][ \t]*["']?[^\s"'#]`)
	for _, match := range assignment.FindAllStringSubmatch(readSmall(dir, file), -1) {
		found[strings.ToUpper(match[1])] = shownAs
	}
}
