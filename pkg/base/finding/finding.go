// Package finding is the one shape in which a problem in a file is reported.
package finding

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"evals/pkg/base/lists"
)

// Finding is one problem at one place. Line and Col count from 1; 0 means the whole file.
type Finding struct {
	File    string `json:"file"`
	Line    int    `json:"line,omitempty"`
	Col     int    `json:"col,omitempty"`
	Rule    string `json:"rule"`
	Message string `json:"message"`
	Warning bool   `json:"warning,omitempty"`
}

// At makes a finding at the position of node, which may be nil.
func At(file string, node *yaml.Node, rule, format string, args ...any) Finding {
	f := Finding{File: file, Rule: rule, Message: fmt.Sprintf(format, args...)}
	if node != nil {
		f.Line, f.Col = node.Line, node.Column
	}
	return f
}

// Error gives the form that editors and CI understand: file:line:col: message [rule].
func (f Finding) Error() string {
	return fmt.Sprintf("%s:%d:%d: %s [%s]", f.File, max(f.Line, 1), max(f.Col, 1), f.Message, f.Rule)
}

// List is several findings. As an error it prints one on each line.
type List []Finding

func (l List) Error() string { return strings.Join(lists.Map(l, Finding.Error), "\n") }

// Sort orders the findings by place, so that output does not depend on scheduling.
func (l List) Sort() {
	slices.SortStableFunc(l, func(a, b Finding) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Col, b.Col))
	})
}

// Err returns the list as an error, or nil when it is empty.
func (l List) Err() error {
	if len(l) == 0 {
		return nil
	}
	return l
}
