package recorder

import (
	"bytes"
	"cmp"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"evals/pkg/suite/bundle"

	"evals/pkg/base/repofiles"
	"evals/pkg/base/words"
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
	files, _ := repofiles.Walk(dir) // what cannot be listed cannot be run
	names, code := make([][]string, len(files)), newCodeReader()
	buffers := sync.Pool{New: func() any { return new(bytes.Buffer) }}
	bundle.InParallel(len(files), func(i int) {
		if kind := kindOf(files[i]); kind == sourceFile || kind == textFile {
			buffer := buffers.Get().(*bytes.Buffer)
			defer buffers.Put(buffer)
			names[i] = code.fallbacks(files[i], readText(dir, files[i], buffer))
		}
	})
	found := map[string]string{}
	for i, file := range files {
		for _, name := range names[i] {
			found[name] = cmp.Or(found[name], file)
		}
		if kindOf(file) == dotenvFile {
			readDotenv(dir, file, file, found)
		}
	}
	// python-dotenv, among others, looks in every folder above.
	for folder, _ := os.Getwd(); folder != filepath.Dir(folder); {
		folder = filepath.Dir(folder)
		readDotenv(os.DirFS(folder), ".env", filepath.Join(folder, ".env"), found)
	}
	return found
}

type fileKind int

const (
	inertFile fileKind = iota // documentation, data, or an installed package
	dotenvFile
	sourceFile
	textFile
)

func kindOf(file string) fileKind {
	const (
		source words.List = ".py .ipynb .js .jsx .cjs .mjs .ts .tsx .cts .mts .vue .svelte .astro .go .rb .rake .java .kt .kts .groovy .scala .clj .swift .dart" +
			" .ex .exs .cs .fs .php .rs .c .cc .cpp .lua .pl .r .jl .sh .bash .zsh .ps1"
		inert words.List = ".md .mdx .markdown .rst .adoc .html .po .example .sample .jsonl .ndjson .csv .tsv .log .lock .map .snap .css .svg" +
			" .png .jpg .jpeg .gif .webp .ico .pdf .woff .woff2 .ttf .mp3 .mp4 .wav .class .pyc .o .d .rlib .rmeta"
	)
	name := strings.ToLower(path.Base(file))
	extension := path.Ext(name)
	switch {
	case strings.HasPrefix(name, ".env") || extension == ".env":
		if words.ContainsAny(name, "example", "sample", "template", ".dist") {
			return inertFile
		}
		return dotenvFile
	case inert.Has(extension) || strings.Contains(file, "site-packages/"):
		return inertFile
	case source.Has(extension):
		return sourceFile
	case words.ContainsAny(name, "readme", "changelog"):
		return inertFile
	}
	return textFile
}

// readText reads a file into buffer. It stops early in a binary, and gives nothing for what is too large to be settings or source.
func readText(dir fs.FS, file string, buffer *bytes.Buffer) []byte {
	largest := int64(1 << 20)
	if kindOf(file) == sourceFile {
		largest <<= 4 // notebooks hold their pictures
	}
	if info, err := fs.Stat(dir, file); err != nil || !info.Mode().IsRegular() || info.Size() > largest {
		return nil
	}
	opened, err := dir.Open(file)
	if err != nil {
		return nil // what cannot be read here cannot be read by the command
	}
	defer opened.Close()
	buffer.Reset()
	if _, err := io.CopyN(buffer, opened, 512); err == nil && bytes.IndexByte(buffer.Bytes(), 0) < 0 {
		_, _ = buffer.ReadFrom(opened)
	}
	return buffer.Bytes()
}

func readDotenv(dir fs.FS, file, shownAs string, found map[string]string) {
	// A password manager serves the file through a pipe, which may hold anything and is not ours to drain.
	if info, err := fs.Stat(dir, file); err == nil && info.Mode()&fs.ModeNamedPipe != 0 {
		for _, vendor := range vendors() {
			found[vendor.variables[0]] = shownAs
		}
	}
	assignment := regexp.MustCompile(`(?m)^[\x{FEFF} \t]*(?:export[ \t]+)?(\w+)[ \t]*[=:][ \t]*["']?[^\s"'#]`)
	for _, match := range assignment.FindAllStringSubmatch(string(readText(dir, file, new(bytes.Buffer))), -1) {
		found[strings.ToUpper(match[1])] = shownAs
	}
}
