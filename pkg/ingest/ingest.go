// Package ingest turns telemetry into a bundle's call sites, figures and datasets.
//
// Import reads files and sorts their calls by prompt. Store then binds them to the sites that the
// bundle has, makes sites of the rest, and adds the calls that have not been counted before.
// All that it writes or returns has been redacted.
package ingest

import (
	"errors"
	"io"

	"evals/pkg/ingest/template"
	"evals/pkg/redact"
	"evals/pkg/traces"
)

// Options adjust Import.
type Options struct {
	// Stdin is read for the path "-".
	Stdin io.Reader
	// Progress is told, from several goroutines, how many bytes have been read. total is 0 when it is not known.
	Progress func(done, total int64)
}

// Imported is telemetry that has been read and not yet stored. It must be closed.
type Imported struct {
	set    *traces.Set
	groups []*group
}

// Import reads files, folders and "-". If they hold neither model calls nor span names, the error
// says what they do hold and matches traces.ErrInput.
func Import(paths []string, options Options) (*Imported, error) {
	sketches := template.NewSketches()
	set, err := traces.Open(paths, traces.Options{Stdin: options.Stdin, Progress: options.Progress, Prompt: func(system string, cut bool) uint64 {
		if isBlanked(system) {
			return blankedPrompt
		}
		return sketches.Add(system, cut)
	}})
	if err != nil {
		return nil, err
	}
	if set.Len() == 0 && len(set.Names) == 0 {
		return nil, errors.Join(traces.BadInput("%s", redact.Text(set.Explain())), set.Close())
	}
	return &Imported{set, groupCalls(set, sketches)}, nil
}

// HasCalls is false when the files were only lists of span names.
func (i *Imported) HasCalls() bool { return i.set.Len() > 0 }

// Close removes the temporary copy of input that could not be read twice.
func (i *Imported) Close() error { return i.set.Close() }
