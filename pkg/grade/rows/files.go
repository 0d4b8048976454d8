package rows

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"io"
	"os"
	"strings"
	"sync"

	"evals/pkg/base/table"
	"evals/pkg/llm"
	"evals/pkg/suite/bundle"
	"evals/pkg/suite/dataset"
	"evals/pkg/trace/ingest"
)

// Files is the input that a user named.
type Files struct {
	Bundle *bundle.Bundle
	// Paths hold plain rows, traces, or one of the bundle's datasets. "-" is Stdin.
	Paths []string
	Stdin io.Reader
	// Site, if set, takes the plain rows that name none, and the saved conversations without a system prompt.
	Site string
}

// Items is the Source. Traces come last and all together, since one trace may be spread over several files.
func (f Files) Items(yield func(*Item, error) bool) {
	// A spreadsheet may have given an id a capital letter.
	siteIDs := map[string]string{"": f.Site}
	for _, site := range f.Bundle.Sites {
		siteIDs[strings.ToLower(site.ID)] = site.ID
	}
	matcher := sync.OnceValue(func() *ingest.Matcher { return ingest.NewMatcher(f.Bundle.Sites) })
	var tracePaths []string
	for _, path := range f.Paths {
		in := f.Stdin
		if path != "-" {
			file, err := os.Open(path)
			if err != nil {
				yield(nil, err)
				return
			}
			defer file.Close()
			in = file
		}
		source, rest := f.identify(path, in)
		if source == nil {
			if rest != nil {
				path, f.Stdin = "-", rest
			}
			tracePaths = append(tracePaths, path)
			continue
		}
		for item, err := range source {
			if err == nil && item.ChainID == "" && f.Bundle.Site(item.CallSiteID) == nil {
				item.CallSiteID = cmp.Or(siteIDs[strings.ToLower(item.CallSiteID)], item.CallSiteID)
				if item.CallSiteID == "" && item.System != "" { // as ingest would bind it
					item.CallSiteID = cmp.Or(matcher().Match(&llm.Call{Row: item.Row}), &bundle.Site{}).ID
				}
			}
			if !yield(item, err) || err != nil {
				return
			}
		}
	}
	if len(tracePaths) > 0 {
		f.traces(tracePaths, yield)
	}
}

// identify returns the source for anything but traces. For traces in a pipe, which cannot be opened again, it returns the stream.
func (f Files) identify(path string, in io.Reader) (source Source, rest io.Reader) {
	info, err := os.Stat(path)
	if err == nil && info.IsDir() {
		return nil, nil
	}
	buffered := bufio.NewReaderSize(in, table.HeadBytes)
	head, peekErr := buffered.Peek(table.HeadBytes)
	if peekErr != nil && !errors.Is(peekErr, io.EOF) {
		return func(yield func(*Item, error) bool) { yield(nil, peekErr) }, nil
	}
	names := table.Names(head, "output", "call_site_id")
	if names.Has("redaction_state") && err == nil {
		if site := f.ownerOf(info); site != "" {
			return Datasets(f.Bundle, site), nil
		}
	}
	switch {
	case isPlain(names) || len(bytes.TrimSpace(head)) == 0:
		return plain(path, buffered), nil
	case path == "-" || err != nil || !info.Mode().IsRegular():
		return nil, buffered
	}
	return nil, nil
}

// ownerOf returns the id of the site whose dataset the file is, or "".
func (f Files) ownerOf(file os.FileInfo) string {
	reader, err := bundle.Open(f.Bundle.Dir)
	if err != nil {
		return ""
	}
	defer reader.Close()
	for _, site := range f.Bundle.Sites {
		if path, err := dataset.Path(reader, site); err == nil {
			if info, err := os.Stat(reader.Path(path)); err == nil && os.SameFile(info, file) {
				return site.ID
			}
		}
	}
	return ""
}
