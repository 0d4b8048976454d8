package improve

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/rogpeppe/go-internal/diff"

	"evals/pkg/base/atomicfile"
	"evals/pkg/suite/bundle"
)

// edit replaces text that occurs once in a file.
type edit struct {
	File string `json:"file" yaml:"file"`
	Old  string `json:"old"  yaml:"old"`
	New  string `json:"new"  yaml:"new"`
}

func (e edit) applyTo(text []byte) ([]byte, error) {
	if bytes.Count(text, []byte("\r\n")) > bytes.Count(text, []byte("\n"))/2 {
		crlf := strings.NewReplacer("\r\n", "\r\n", "\n", "\r\n")
		e.Old, e.New = crlf.Replace(e.Old), crlf.Replace(e.New)
	}
	if count := bytes.Count(text, []byte(e.Old)); count != 1 || e.Old == "" {
		return nil, fmt.Errorf("the old text occurs %d times in %s, and must occur once, with the same spaces and line breaks", count, e.File)
	}
	return bytes.Replace(text, []byte(e.Old), []byte(e.New), 1), nil
}

// change is what some edits do to one file.
type change struct {
	File   string `json:"file"`
	Before []byte `json:"before"`
	After  []byte `json:"after"`
	Edits  []edit `json:"edits"`
}

// addEdit puts one more edit on top of the changes so far. It writes nothing.
func addEdit(changes []change, repo string, e edit) (_ []change, err error) {
	at := slices.IndexFunc(changes, func(c change) bool { return c.File == e.File })
	if at < 0 {
		text, err := os.ReadFile(filepath.Join(repo, e.File))
		if err != nil {
			return changes, err
		}
		at, changes = len(changes), append(changes, change{File: e.File, Before: text, After: text})
	}
	after, err := e.applyTo(changes[at].After)
	if err == nil {
		changes[at].After, changes[at].Edits = after, append(changes[at].Edits, e)
	}
	return changes, err
}

// apply writes the edits into the user's files, or gives up if it cannot. Either way, revert must follow.
func (s *session) apply(edits []edit) (applied bool) {
	var (
		changes []change
		err     error
	)
	for _, e := range edits {
		if err == nil {
			changes, err = addEdit(changes, s.Repo, e)
		}
	}
	if err == nil {
		s.Applied = changes
		err = s.save()
	}
	for _, c := range changes {
		if err == nil {
			err = s.write(c.File, c.After)
		}
	}
	if err != nil {
		s.giveUp("The edit could not be made: %v.", err)
	}
	return err == nil
}

func (s *session) write(file string, text []byte) error {
	file = filepath.Join(s.Repo, file)
	info, err := os.Stat(file)
	if err != nil {
		return err
	}
	return errors.Join(atomicfile.Write(file, text, info.Mode().Perm()), os.Chmod(file, info.Mode().Perm()))
}

// revert takes the applied edit out again, and keeps whatever the user has written in those files since.
func (s *session) revert() error {
	for _, c := range s.Applied {
		now, err := os.ReadFile(filepath.Join(s.Repo, c.File))
		if err == nil && bytes.Equal(now, c.Before) {
			continue
		}
		if restored, ok := c.undo(now); ok && err == nil {
			if err := s.write(c.File, restored); err != nil {
				return err
			}
			continue
		}
		copied := filepath.Join(s.EvalsDir, folder, bundle.Hash(c.Before)[:8]+"-"+filepath.Base(c.File))
		if err := atomicfile.Write(copied, c.Before, 0o600); err != nil {
			return err
		}
		s.show("%s was changed while an edit was being tried in it, so it is left as it is and may still hold that edit. Its text from before is in %s.", c.File, copied)
		s.Phase = ended
	}
	s.Applied = nil
	return s.save()
}

func (c change) undo(now []byte) (_ []byte, ok bool) {
	if bytes.Equal(now, c.After) {
		return c.Before, true
	}
	// If the new text also stands elsewhere, what is found now may be the user's own.
	if text, ok := c.reverse(c.After); !ok || !bytes.Equal(text, c.Before) {
		return nil, false
	}
	return c.reverse(now)
}

func (c change) reverse(now []byte) (_ []byte, ok bool) {
	for _, e := range slices.Backward(c.Edits) {
		// The user may have put back the old text, and the new one may be a part of it.
		if _, err := e.applyTo(now); err == nil && !strings.Contains(e.New, e.Old) {
			continue
		}
		var err error
		if now, err = (edit{e.File, e.New, e.Old}).applyTo(now); err != nil {
			return nil, false
		}
	}
	return now, true
}

// diff gives the change as lines that cannot steer a terminal.
func (c change) diff() []string {
	lines := strings.Split(strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			return unicode.ReplacementChar
		}
		return r
	}, strings.ReplaceAll(string(diff.Diff("a/"+c.File, c.Before, "b/"+c.File, c.After)), "\r\n", "\n")), "\n")
	return lines[min(1, len(lines)-1) : len(lines)-1]
}
