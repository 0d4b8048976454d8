package viewer

import (
	"bytes"
	"errors"
	"io/fs"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"gopkg.in/yaml.v3"

	"evals/pkg/bundle"
	"evals/pkg/yamldoc"
)

// Write puts the stock suite page of b into the transaction.
func Write(tx *bundle.Tx, b *bundle.Bundle) error {
	page, err := Render(tx.Reader, b, Options{})
	if err == nil {
		tx.Write(bundle.PageFile, page)
	}
	return err
}

// Render gives the suite page of b, which r has loaded. The page is committed, so it holds no
// time, path or graded row: the same bundle gives the same bytes.
func Render(r *bundle.Reader, b *bundle.Bundle, options Options) ([]byte, error) {
	report, err := r.Read(bundle.ReportFile)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	prompts := make(chan promptTable, 1)
	go func() { prompts <- promptsOf(b) }()

	data := make([]byte, 0, 1024*(len(b.Sites)+len(b.FailureModes)+len(b.Graders)))
	data = appendPipeline(append(data, `{"pipeline":`...), b)
	data = appendList(append(data, `,"graders":`...), b.Graders, func(out []byte, g *bundle.Grader) []byte { return appendGrader(out, r, g) })
	data = appendText(append(data, `,"report_md":`...), string(bytes.ReplaceAll(report, []byte("\r\n"), []byte("\n"))))
	facts := derive(r, b)
	facts.Prompts = <-prompts
	derived, err := marshal(facts)
	if err != nil {
		return nil, err
	}
	return fill(options, append(append(append(data, ",\n\"derived\":"...), derived...), '}'), "")
}

// appendPipeline writes each record from its own tree, so that keys we do not know reach the page.
func appendPipeline(out []byte, b *bundle.Bundle) []byte {
	key := func(name string) []byte { return append(out, ",\n\""+name+`":`...) }
	section := func(name string) []byte {
		if node := yamldoc.Get(b.Meta.Node, name); yamldoc.IsMapping(node) {
			return yamldoc.AppendJSON(key(name), node)
		}
		return append(key(name), "{}"...)
	}
	var profile *yaml.Node
	if b.Profile != nil {
		profile = b.Profile.Node
	}
	out = yamldoc.AppendJSON(append(out, `{"version":`...), yamldoc.Get(b.Meta.Node, "version"))
	out = yamldoc.AppendJSON(key("product_hint"), yamldoc.Get(b.Meta.Node, "product_hint"))
	out = appendNodes(key("packs"), b.Packs, func(r *bundle.Pack) *yaml.Node { return r.Node })
	out = yamldoc.AppendJSON(key("product_profile"), profile)
	out = appendNodes(key("implicit_invariants"), b.Invariants, func(r *bundle.Invariant) *yaml.Node { return r.Node })
	out = appendNodes(key("invariant_coverage"), b.Coverage, func(r *bundle.Coverage) *yaml.Node { return r.Node })
	out = section("runtime")
	out = section("progress")
	out = appendNodes(key("call_sites"), b.Sites, func(r *bundle.Site) *yaml.Node { return r.Node })
	out = appendNodes(key("chains"), b.Chains, func(r *bundle.Chain) *yaml.Node { return r.Node })
	out = appendNodes(key("failure_modes"), b.FailureModes, func(r *bundle.FailureMode) *yaml.Node { return r.Node })
	out = appendNodes(key("quality_dimensions"), b.Dimensions, func(r *bundle.Dimension) *yaml.Node { return r.Node })
	out = appendNodes(key("taxonomy"), b.Taxonomy, func(r *bundle.TaxonomyNode) *yaml.Node { return r.Node })
	return append(out, '}')
}

func appendGrader(out []byte, r *bundle.Reader, g *bundle.Grader) []byte {
	if g.LoadError == nil {
		return yamldoc.AppendJSON(out, g.Node)
	}
	out = appendText(append(out, `{"id":`...), g.ID)
	return append(appendText(append(out, `,"_load_error":`...), describe(r, g.File, g.LoadError)), '}')
}

func appendNodes[T any](out []byte, records []T, node func(T) *yaml.Node) []byte {
	return appendList(out, records, func(out []byte, record T) []byte { return yamldoc.AppendJSON(out, node(record)) })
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

func appendText(out []byte, text string) []byte {
	out, _ = jsontext.AppendQuote(out, text) // its only error says that invalid UTF-8 was replaced
	return out
}

func marshal(value any) ([]byte, error) {
	return json.Marshal(value, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
}
