package scan

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"evals/pkg/base/lists"
	"evals/pkg/base/redact"
	"evals/pkg/base/words"
	"evals/pkg/source/catalog"
	"evals/pkg/source/flow"
	"evals/pkg/source/project"
	"evals/pkg/source/syntax"
)

// Leads are the signs of a model call that no site accounts for. They tell discovery where to look.
type Leads struct {
	// Wrappers lists the functions whose callers the scanner took for the sites, with how many callers it found.
	Wrappers []string
	// Prompts lists, for each file, the texts that read like a prompt and reach no site.
	Prompts []string
	// Clients lists the files that import a model library or name a model's endpoint, and hold no call.
	Clients []string
}

// Leads reads the repository again, for what the scan has left unexplained.
func (r *Result) Leads() (leads Leads) {
	used, hasCall, wrappers := map[string][]int{}, map[string]bool{}, map[string]bool{}
	for _, site := range r.CallSites {
		for _, passage := range site.Passages {
			used[passage.File] = append(used[passage.File], passage.Line)
		}
	}
	for _, c := range r.sites {
		hasCall[c.File] = true
	}
	for _, c := range r.wrapperCalls() {
		hasCall[c.File] = true
		if fn := c.wrapper; fn != nil {
			wrappers[fmt.Sprintf("%s:%d %s, %s", c.File, fn.File.Line(fn.At), functionAt(fn.File, fn.At), words.Count(len(c.above), "caller"))] = true
		}
	}
	leads.Wrappers = slices.Sorted(maps.Keys(wrappers))
	sources := lists.Filter(r.scanner.Sources, func(source *project.Source) bool {
		return source.Language != nil && (source.Traits&(namesTopic|namesEndpoint) != 0 || speaksOfPrompts(source.Path))
	})
	for _, found := range project.Map(sources, func(source *project.Source) (found Leads) {
		f := r.scanner.Parse(source)
		defer r.scanner.Release(source)
		if client := clientIn(f); client != "" && !hasCall[f.Path] {
			found.Clients = []string{f.Path + ": " + client}
		}
		found.Prompts = unusedPrompts(f, used[f.Path])
		return found
	}) {
		leads.Prompts, leads.Clients = append(leads.Prompts, found.Prompts...), append(leads.Clients, found.Clients...)
	}
	leads.Prompts = append(leads.Prompts, r.scanner.Near("", func(file string) bool {
		return speaksOfPrompts(file) && flow.IsTemplate(file) && used[file] == nil
	})...)
	return leads
}

// wrapperCalls lists the requests that are no sites, and the calls between those and the sites.
func (r *Result) wrapperCalls() (calls []*call) {
	seen := map[*call]bool{}
	for _, site := range r.sites {
		seen[site] = true
	}
	for queue := slices.Clone(r.requests); len(queue) > 0; queue = queue[1:] {
		if c := queue[0]; !seen[c] {
			seen[c], calls, queue = true, append(calls, c), append(queue, c.above...)
		}
	}
	return calls
}

func speaksOfPrompts(name string) bool { return strings.Contains(strings.ToLower(name), "prompt") }

// clientIn names the model library that a file imports, or the endpoint that it spells.
func clientIn(f *syntax.File) string {
	if i := slices.IndexFunc(f.Modules, catalog.IsLibrary); i >= 0 {
		return f.Modules[i]
	}
	for _, endpoint := range catalog.Endpoints {
		if !endpoint.Shared && strings.Contains(f.Source, endpoint.Path) {
			return endpoint.Path
		}
	}
	return ""
}

// unusedPrompts describes, in at most one line, the long strings of a file that are named as prompts and lie on none of the lines.
func unusedPrompts(f *syntax.File, usedLines []int) []string {
	const lookBack, shownLines, shownText = 5, 12, 70
	var lines []string
	start := ""
	for at := 0; at < len(f.Tokens); at++ {
		if f.Kind(at) != syntax.Text && f.Kind(at) != syntax.Template {
			continue
		}
		from, end := at, min(f.Next(at), len(f.Tokens))
		for f.Kind(end) == syntax.Text || f.Kind(end) == syntax.Template || f.Word(end) == "+" { // one text, written in pieces
			end = min(f.Next(end), len(f.Tokens))
		}
		text := ""
		for ; at < end; at++ {
			if f.Kind(at) == syntax.Text {
				text += f.Value(at)
			}
		}
		at--
		first, last := f.Line(from), f.LastLine(at)
		isDocstring := f.Language.Family == "python" && f.Tokens[from].First && (from == 0 || f.Word(from-1) == ":")
		if isDocstring || flow.Literal(flow.Prompt, text, "", 0).Words() < purposeWords || slices.ContainsFunc(usedLines, func(line int) bool { return first <= line && line <= last }) {
			continue
		}
		text = words.Line(text)
		around := f.Path + functionAt(f, from) + strings.Join(f.Names(syntax.Span{From: max(0, from-lookBack), To: from}), " ")
		if speaksOfPrompts(around) || strings.HasPrefix(text, "You are a") || strings.HasPrefix(text, "你是") {
			if lines = append(lines, fmt.Sprint(first)); start == "" {
				start = words.Clip(redact.Text(text), shownText)
			}
		}
	}
	if lines == nil {
		return nil
	}
	return []string{fmt.Sprintf("%s:%s (%s)", f.Path, words.FirstOf(lines, shownLines), start)}
}
