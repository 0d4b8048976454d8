// Package dataset reads and writes the rows that a bundle keeps of each site's real calls.
package dataset

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"evals/pkg/base/yamldoc"
	"evals/pkg/llm"
	"evals/pkg/suite/bundle"
)

var tolerant = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

// Path is the file that holds a site's rows, or would.
func Path(r *bundle.Reader, site *bundle.Site) (string, error) {
	if site.DatasetPath == "" {
		if verbatim := bundle.DatasetsDir + "/" + site.ID + ".jsonl"; bundle.CheckID(site.ID) == nil && r.Exists(verbatim) {
			return verbatim, nil
		}
		return bundle.DatasetPath(site.ID), nil
	}
	file := path.Clean(strings.ReplaceAll(site.DatasetPath, `\`, "/"))
	if !bundle.Inside(file) || path.Ext(file) != ".jsonl" {
		return "", fmt.Errorf("the dataset_path of %s is %q; it must name a .jsonl file inside the bundle", site.ID, site.DatasetPath)
	}
	return file, nil
}

// Read returns a site's rows as calls; a site without a dataset has none. An agent's session becomes
// one call, whose output is the last thing that the agent said.
func Read(r *bundle.Reader, site *bundle.Site) (calls []llm.Call, err error) {
	err = eachRow(r, site, func(stored *row, _ []byte, number int) {
		read := stored.call()
		read.CallSiteID, read.ID = site.ID, stored.id(number)
		calls = append(calls, read)
	})
	return calls, err
}

func eachRow(r *bundle.Reader, site *bundle.Site, visit func(stored *row, line []byte, number int)) error {
	file, err := Path(r, site)
	if err != nil {
		return err
	}
	data, err := r.Read(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	number := 0
	for line := range bytes.Lines(yamldoc.Clean(data)) {
		if number++; len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		var stored row
		if err := json.Unmarshal(line, &stored, tolerant, json.MatchCaseInsensitiveNames(true)); err != nil {
			return fmt.Errorf("%s:%d: not a dataset row (one JSON object on each line): %w", r.Path(file), number, err)
		}
		if stored.Version > version {
			return fmt.Errorf("%s:%d: the row has format %d, from a newer release of evals", r.Path(file), number, stored.Version)
		}
		visit(&stored, bytes.TrimSpace(line), number)
	}
	return nil
}

// Write replaces the rows that it wrote before with calls that have been redacted, and sets the site's
// DatasetPath. Rows that a person or another tool wrote stay as they are, and are not written a second time.
func Write(tx *bundle.Tx, site *bundle.Site, calls []llm.Call) error {
	file, err := Path(tx.Reader, site)
	if err != nil {
		return err
	}
	var data bytes.Buffer
	foreign := map[string]bool{}
	if err := eachRow(tx.Reader, site, func(stored *row, line []byte, number int) {
		if stored.Version == 0 {
			foreign[stored.id(number)] = true
			data.Write(line)
			data.WriteByte('\n')
		}
	}); err != nil {
		return err
	}
	encoder := jsontext.NewEncoder(&data, tolerant)
	for i := range calls {
		if foreign[calls[i].ID] {
			continue
		}
		if err := json.MarshalEncode(encoder, rowOf(site.ID, &calls[i]), json.Deterministic(true)); err != nil {
			return err
		}
	}
	tx.Write(file, data.Bytes())
	site.DatasetPath = file
	return nil
}

func (r *row) id(line int) string { return cmp.Or(r.SpanID, r.SessionID, "line-"+strconv.Itoa(line)) }
