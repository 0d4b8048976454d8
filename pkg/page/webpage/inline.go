package webpage

import (
	"fmt"
	"io/fs"
	"path"
	"strings"
)

// A browser loads no module from file://, and the page is one file, so local imports are inlined.
// A file that has none comes out as it went in.

// linkStyles replaces each line `@import "./name.css";` with that file.
func linkStyles(files fs.FS, entry string) (string, error) {
	text, err := readPart(files, entry)
	if err != nil {
		return "", err
	}
	var out strings.Builder
	for line := range strings.Lines(text) {
		if rest, ok := strings.CutPrefix(line, `@import "./`); ok {
			name, _, _ := strings.Cut(rest, `"`)
			if line, err = readPart(files, name); err != nil {
				return "", err
			}
		}
		out.WriteString(line)
	}
	return out.String(), nil
}

// linkScript puts the modules that entry needs before it, each in a scope of its own. It knows
// `import { a, b } from './x.js';` on one line, and `export` before a function or a const.
func linkScript(files fs.FS, entry string) (string, error) {
	l := &linker{files: files, variables: map[string]string{entry: ""}}
	body, _, err := l.rewrite(entry, false)
	return l.out.String() + body, err
}

type linker struct {
	files fs.FS
	out   strings.Builder
	// variables names what holds each module's exports, and is "" while the module is being read.
	variables map[string]string
}

func (l *linker) rewrite(file string, imported bool) (body string, exports []string, err error) {
	text, err := readPart(l.files, file)
	if err != nil {
		return "", nil, err
	}
	var out strings.Builder
	out.Grow(len(text))
	for line := range strings.Lines(text) {
		if rest, ok := strings.CutPrefix(line, "import {"); ok && strings.Contains(rest, "} from '.") {
			names, source, _ := strings.Cut(rest, "} from '")
			source, _, _ = strings.Cut(source, "'")
			variable, err := l.require(path.Join(path.Dir(file), source))
			if err != nil {
				return "", nil, err
			}
			line = "const {" + strings.ReplaceAll(names, " as ", ": ") + "} = " + variable + ";\n"
		} else if name := exportedName(line); imported && name != "" {
			line, exports = strings.TrimPrefix(line, "export "), append(exports, name)
		}
		out.WriteString(line)
	}
	return out.String(), exports, nil
}

func (l *linker) require(file string) (string, error) {
	if variable, seen := l.variables[file]; seen {
		if variable == "" {
			return "", fmt.Errorf("the template's imports form a cycle through %s", file)
		}
		return variable, nil
	}
	variable := fmt.Sprintf("$module%d", len(l.variables))
	l.variables[file] = ""
	body, exports, err := l.rewrite(file, true)
	l.variables[file] = variable
	fmt.Fprintf(&l.out, "const %s = (() => {\n%s\nreturn { %s };\n})();\n", variable, body, strings.Join(exports, ", "))
	return variable, err
}

func exportedName(line string) string {
	for _, start := range []string{"export function ", "export async function ", "export const "} {
		if rest, ok := strings.CutPrefix(line, start); ok {
			return rest[:max(strings.IndexAny(rest, " (="), 0)]
		}
	}
	return ""
}
