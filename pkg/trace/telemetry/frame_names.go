package telemetry

import (
	"strings"
	"unicode/utf8"
)

// Name is a line of a list of span names: name, then optionally a tab and the kind, then tabs and metadata.key=value.
type Name struct {
	Name string
	// Kind is span or trace.
	Kind     string
	Metadata map[string]string
}

const (
	maxNames     = 10000
	maxNameBytes = 300
	notJSON      = "not JSON"
)

// strayLines holds the lines that are not JSON, until it is known whether the file is a list of names.
type strayLines struct {
	count   int
	numbers []int
	names   []Name
}

func (s *strayLines) add(f *framer, line string, amongJSON bool) {
	if amongJSON {
		f.skip(f.line, notJSON)
		return
	}
	if s.count++; s.count > maxNames {
		return
	}
	s.numbers = append(s.numbers, f.line)
	if len(line) <= maxNameBytes && utf8.ValidString(line) {
		s.names = append(s.names, parseName(strings.Clone(line)))
	}
}

func (s *strayLines) report(f *framer) {
	for _, line := range s.numbers {
		f.skip(line, notJSON)
	}
	*s = strayLines{}
}

// finish deals with a file that held no JSON at all.
func (s *strayLines) finish(f *framer) {
	if s.count > 0 && (s.count > len(s.names) || !f.in.named) {
		f.skip(0, "holds no JSON, no CSV header of a known export and no OTLP protobuf")
		return
	}
	f.set.mutex.Lock()
	defer f.set.mutex.Unlock()
	f.set.Names = append(f.set.Names, s.names...)
}

func parseName(line string) Name {
	fields := strings.Split(line, "\t")
	name := Name{Name: strings.TrimSpace(fields[0]), Kind: "span", Metadata: map[string]string{}}
	for _, field := range fields[1:] {
		if key, value, ok := strings.Cut(strings.TrimSpace(field), "="); ok {
			name.Metadata[strings.TrimPrefix(key, "metadata.")] = value
		} else if strings.EqualFold(key, "trace") {
			name.Kind = "trace"
		}
	}
	return name
}
