package webpage

import (
	"bytes"
	"errors"
	"io/fs"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"evals/pkg/base/loose"
	"evals/pkg/base/yamldoc"
	"evals/pkg/source/drift"
	"evals/pkg/suite/bundle"
)

// Write puts the stock suite page of b into the transaction.
func Write(tx *bundle.Tx, b *bundle.Bundle) error {
	page, err := Render(tx.Reader, b, Options{})
	if err == nil {
		tx.Write(bundle.PageFile, page)
	}
	return err
}

// WriteLocal is Write, and returns the file that this machine should open. The last drift check
// is this machine's own, so it goes into a copy of the page that git ignores.
func WriteLocal(tx *bundle.Tx, b *bundle.Bundle, report *drift.Report) (file string, err error) {
	const localFile = bundle.CacheDir + "/" + bundle.PageFile
	if err := Write(tx, b); err != nil || report == nil {
		return bundle.PageFile, err
	}
	page, err := Render(tx.Reader, b, Options{Drift: report})
	tx.Write(localFile, page)
	return localFile, err
}

// Refresh rewrites the results page if there are runs, and the suite page if the bundle has one.
func Refresh(b *bundle.Bundle) error {
	if err := WriteResults(b.Dir, b); err != nil && !errors.Is(err, ErrNoRuns) {
		return err
	}
	return bundle.Update(b.Dir, func(tx *bundle.Tx) error {
		if !tx.Exists(bundle.PageFile) {
			return nil
		}
		return Write(tx, b)
	})
}

// Render gives the suite page of b, which r has loaded. The page can be uploaded, so it holds no
// time, path or graded row: the same bundle gives the same bytes.
func Render(r *bundle.Reader, b *bundle.Bundle, options Options) ([]byte, error) {
	report, err := r.Read(bundle.ReportFile)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	facts := make(chan *derived, 1)
	go func() { facts <- derive(r, b, options.Drift) }()

	data := make([]byte, 0, 1024*(len(b.Sites)+len(b.FailureModes)+len(b.Graders)))
	data = appendPipeline(append(data, `{"pipeline":`...), b)
	data = appendList(append(data, `,"graders":`...), b.Graders, func(out []byte, g *bundle.Grader) []byte { return appendGrader(out, r, g) })
	data = loose.AppendQuoted(append(data, `,"report_md":`...), string(bytes.ReplaceAll(report, []byte("\r\n"), []byte("\n"))))
	encoded, err := marshal(<-facts)
	if err != nil {
		return nil, err
	}
	return fill(options, append(append(append(data, ",\n\"derived\":"...), encoded...), '}'), "")
}

// appendPipeline writes each record from its own tree, so that keys we do not know reach the page.
func appendPipeline(out []byte, b *bundle.Bundle) []byte {
	separator := byte('{')
	for key, value := range yamldoc.Pairs(b.View()) {
		out = append(loose.AppendQuoted(append(out, separator, '\n'), key.Value), ':')
		if separator = ','; yamldoc.IsList(value) {
			out = appendList(out, value.Content, yamldoc.AppendJSON)
		} else {
			out = yamldoc.AppendJSON(out, value)
		}
	}
	return append(out, '}')
}

func appendGrader(out []byte, r *bundle.Reader, g *bundle.Grader) []byte {
	if g.LoadError == nil {
		return yamldoc.AppendJSON(out, g.Node)
	}
	out = loose.AppendQuoted(append(out, `{"id":`...), g.ID)
	return append(loose.AppendQuoted(append(out, `,"_load_error":`...), describe(r, g.File, g.LoadError)), '}')
}

// appendList gives each item a line, so that a change to one record is a small diff.
func appendList[T any](out []byte, items []T, appendItem func([]byte, T) []byte) []byte {
	out = append(out, '[')
	for i, item := range items {
		if i > 0 {
			out = append(out, ',')
		}
		out = appendItem(append(out, '\n'), item)
	}
	return append(out, ']')
}

func marshal(value any) ([]byte, error) {
	return json.Marshal(value, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
}
