package scan

import (
	"cmp"
	"slices"

	"evals/pkg/base/words"
	"evals/pkg/source/flow"
	"evals/pkg/source/syntax"
)

// maxHandovers bounds the variables, parameters and returns through which a function is followed from one file.
const maxHandovers = 100

// askerWords name a parameter that is meant for a model's function. One named fn or callback may take any
// function, so that only its calls with a prompt of their own count: the rest would make a site of every use of the helper.
const askerWords = modelWords + " ask generate generator complete completion"

// handover follows a function that is used as a value, to the places where that value is called.
type handover struct {
	*scanner
	hops *int
	// inTable says that the value is an object or a list that holds the function, under key if that is known.
	inTable bool
	key     string
}

// callsOfValue finds the calls that follow from a mention of the function, as in ask = complete or Agent(llm=complete).
func (h handover) callsOfValue(f *syntax.File, at int, fn *syntax.Func) []use {
	chain, i := f.ChainTo(at)
	if i < 0 || f.Language.Family == "ruby" || !slices.ContainsFunc(h.Resolver().Lookup(f, chain.Links[:i+1]).Funcs, func(named *syntax.Func) bool {
		return named.File.Path == fn.File.Path && named.At == fn.At
	}) {
		return nil // in Ruby, a mention is a call
	}
	return h.from(f, chain.Links, i, false)
}

// from starts at the link of a chain that gives the value. If made is set, the link's call gives it.
func (h handover) from(f *syntax.File, links []syntax.Link, i int, made bool) []use {
	if h.inTable && i+1 < len(links) {
		i++
		made = links[i].Name == "get" || links[i].Name == "fetch"
		if h.inTable = false; !made && links[i].Name != h.key && (links[i].Name != "" || links[i].Index.Empty()) {
			return nil
		}
	}
	if i+1 < len(links) && (made || !links[i].Called) {
		switch i++; links[i].Name {
		case "bind":
			made = true
		case "", "call":
			made = false
		default:
			return nil
		}
	}
	switch {
	case links[i].Called && !made && !h.inTable:
		return []use{{f, links[:i+1], links[i+1:], words.Fold(links[i].Name)}}
	case i+1 < len(links) || *h.hops == maxHandovers:
		return nil
	}
	*h.hops++
	return h.onward(f, links[0].At)
}

// onward finds what receives the value that starts at a position.
func (h handover) onward(f *syntax.File, at int) []use {
	fn, open := f.FuncAt(at), bracketAround(f, at)
	if f.Word(at-1) == "return" && fn != nil {
		var found []use
		for _, u := range h.callsOf(fn, false) {
			found = append(found, h.from(u.f, slices.Concat(u.links, u.after), len(u.links)-1, true)...)
		}
		return found
	}
	var holder *syntax.Binding
	for _, bindings := range f.Bindings {
		for _, b := range bindings {
			if b.Value.Has(at) && b.Value.From > open && f.FuncAt(b.At) == fn &&
				(holder == nil || cmp.Or(b.Value.From-holder.Value.From, holder.At-b.At) > 0) {
				holder = b
			}
		}
	}
	if holder != nil && holder.Class != "" && isAskerField(holder.Name) {
		return h.reads(f.Language.Family, holder.Name)
	}
	if holder != nil {
		if holder.Adds {
			h.inTable, h.key = true, holder.Key
		}
		return h.mentions(f, holder.Name, holder, nil)
	}
	if open < 0 {
		return nil
	}
	if f.Word(open) == "(" && f.Kind(open-1) == syntax.Name {
		found := h.intoCall(f, open, at)
		if chain := f.ChainAt(at); found == nil && !h.inTable && !chain.Last().Called {
			if u, ok := useThrough(anyRunners, f, chain.Last().At); ok {
				return []use{u}
			}
		}
		return found
	}
	if f.Word(open) == "(" {
		return h.onward(f, open) // a group
	}
	if h.inTable || !f.Is(open-1, "=", "return") {
		return nil
	}
	h.inTable, h.key = true, f.Word(at)
	if f.Is(at-1, ":", "=>") {
		h.key = f.Value(at - 2)
	}
	return h.onward(f, open)
}

// intoCall follows an argument into the function or constructor that it is given to.
func (h handover) intoCall(f *syntax.File, open, at int) (found []use) {
	chain, i := f.ChainTo(open - 1)
	if i < 0 {
		return nil
	}
	r := h.Resolver()
	target := r.Lookup(f, chain.Links[:i+1])
	for _, name := range []string{"__init__", "constructor"} {
		target.Funcs = append(slices.Clip(target.Funcs), r.Member(target.Classes, name).Funcs...)
	}
	for _, fn := range target.Funcs {
		for i := range fn.Params {
			param := &fn.Params[i]
			if !slices.ContainsFunc(flow.Passed(f, f.Inside(open), param), func(value syntax.Span) bool { return value.Has(at) }) {
				continue
			}
			for _, u := range h.mentions(fn.File, param.Name, nil, param) {
				if askerWords.In(param.Name) || (&call{facts: h.walk(u)}).words() >= ownWords {
					found = append(found, u)
				}
			}
		}
	}
	return found
}

// mentions follows each use, in its file, of a variable or else a parameter.
func (h handover) mentions(f *syntax.File, name string, variable *syntax.Binding, param *syntax.Param) (found []use) {
	r := h.Resolver()
	for at := range f.Tokens {
		if f.Kind(at) != syntax.Name || f.Word(at) != name || f.Is(at+1, "=", ":=") {
			continue
		}
		if chain, i := f.ChainTo(at); i >= 0 {
			if target := r.Lookup(f, chain.Links[:i+1]); slices.Contains(target.Bindings, variable) || param != nil && target.Param == param {
				found = append(found, h.from(f, chain.Links, i, false)...)
			}
		}
	}
	return found
}

// isAskerField reports whether a field's name, such as chat_model_func, is enough to know it by in any file.
func isAskerField(name string) bool {
	return askerWords.In(name) && words.List("func fn function callable").In(name)
}

// reads follows each read of a field, as settings.name or settings["name"].
func (h handover) reads(family, name string) (found []use) {
	for _, f := range h.Holding(family, name) {
		for at := range f.Tokens {
			head, skip := at, 0
			if f.Word(at-1) == "[" && f.Kind(at) == syntax.Text && f.Kind(at-2) == syntax.Name {
				head, skip = at-2, 1
			} else if f.Word(at-1) != "." || f.Kind(at) != syntax.Name || f.Word(at+1) == "=" {
				continue
			}
			if f.Value(at) != name {
				continue
			}
			if chain, i := f.ChainTo(head); i >= 0 && i+skip < len(chain.Links) {
				found = append(found, h.from(f, chain.Links, i+skip, false)...)
			}
		}
	}
	return found
}

// bracketAround is the position of the innermost open bracket, or -1.
func bracketAround(f *syntax.File, at int) int {
	for at--; at >= 0 && f.Kind(at) != syntax.Open; at-- {
		if f.Kind(at) == syntax.Close {
			at = f.Pair(at)
		}
	}
	return at
}
