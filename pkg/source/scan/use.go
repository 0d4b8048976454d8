package scan

import (
	"slices"
	"strings"

	"evals/pkg/base/lists"
	"evals/pkg/base/words"
	"evals/pkg/source/flow"
	"evals/pkg/source/syntax"
)

// use is a name that is being called.
type use struct {
	f *syntax.File
	// links end with the name; after holds the rest of its chain.
	links, after []syntax.Link
	name         string // folded
}

// runners call the function that they are given first, with the arguments that follow it.
const runners words.List = "tothread runinexecutor runinthreadpool runsync partial submit *retry* *backoff*"

// useAt reads the call of the name at a position, if it is one.
func useAt(f *syntax.File, at int) (use, bool) { return useThrough(runners, f, at) }

func useThrough(runners words.List, f *syntax.File, at int) (use, bool) {
	handedOver := f.Word(at+1) == "," && (f.Language.Family == "python" || f.Language.Family == "js")
	if !handedOver && !f.MayBeCalled(at) {
		return use{}, false
	}
	chain, i := f.ChainTo(at)
	if i < 0 {
		return use{}, false
	}
	if link := &chain.Links[i]; handedOver {
		open := chain.Links[0].At - 1
		if f.Word(open) == "," {
			open -= 2 // run_in_executor(None, function, …)
		}
		if f.Word(open) != "(" || f.Kind(open-1) != syntax.Name || f.Word(open-1) == "import" || !runners.Matches(f.Word(open-1)) {
			return use{}, false
		}
		link.Called, link.Args = true, syntax.Span{From: at + 2, To: f.Pair(open)}
	}
	return use{f, chain.Links[:i+1], chain.Links[i+1:], words.Fold(f.Word(at))}, chain.Links[i].Called
}

// useOfDefinition stands for the request of a function whose body does not show it.
func useOfDefinition(fn *syntax.Func) use {
	return use{f: fn.File, links: []syntax.Link{{At: fn.At, Name: fn.Name}}}
}

func (u use) last() syntax.Link       { return u.links[len(u.links)-1] }
func (u use) receiver() []syntax.Link { return u.links[:len(u.links)-1] }

// inBlock finds the URL and body that a Ruby block gives to the request: post do |request| request.body = … end.
func (u use) inBlock() (values []syntax.Span) {
	f := u.f
	block := f.BlockAfter(u.links[0].At)
	for at := block.From; at < block.To; at++ {
		if f.Word(at) == "body" && f.Word(at+1) == "=" {
			values = append(values, f.Expression(at+2))
		} else if f.Word(at) == "url" && f.Word(at-1) == "." {
			values = append(values, f.Expression(at+1))
		}
	}
	return values
}

// withoutClosure cuts the arguments at a function that is written among them, as in retrier.Do(ctx, func() error {…}).
// What such a function holds is no part of this call's request.
func (u use) withoutClosure() use {
	f := u.f
	for _, item := range f.Split(u.last().Args) {
		at := item.From
		if f.Is(at, "async", "move") {
			at++
		}
		if f.Is(at, "func", "function", "fn", "lambda", "|", "||") || f.Is(f.Next(at), "=>", "->") && !f.Language.ArrowKeys {
			u.links = slices.Clone(u.links)
			u.links[len(u.links)-1].Args.To = item.From
			break
		}
	}
	return u
}

// receiverName is the last name before the call that is not itself a call, or else the last one.
func (u use) receiverName() string {
	receiver := u.receiver()
	for _, link := range slices.Backward(receiver) {
		if !link.Called && link.Name != "" && !u.f.IsSelf(link.At) {
			return link.Name
		}
	}
	if len(receiver) == 0 {
		return ""
	}
	return receiver[len(receiver)-1].Name
}

// endsWith reports whether the chain's last names are those of a folded, dotted path.
func (u use) endsWith(path string) bool {
	for _, link := range slices.Backward(u.links) {
		dot := strings.LastIndexByte(path, '.')
		if words.Fold(link.Name) != path[dot+1:] {
			return false
		}
		if dot < 0 {
			return true
		}
		path = path[:dot]
	}
	return false
}

func (s *scanner) walker(u use) *flow.Walker {
	return flow.New(s.Project, u.f, u.last().At, s.isRequest)
}

// arguments walks all that the call is given: its own arguments, and what completes them later in the chain or in a block.
func (u use) arguments(w *flow.Walker, role flow.Role) {
	w.Args(u.last().Args, role)
	for _, link := range u.after {
		if own := flow.RoleOf(link.Name); link.Called && own != flow.Unknown && role != flow.Verbatim {
			w.Value(link.Args, own, link.Name)
		} else if completes(link) {
			w.Args(link.Args, role)
		}
	}
	for _, value := range u.inBlock() {
		w.Args(value, role)
	}
}

// walk collects what the whole chain passes to a request.
func (s *scanner) walk(u use) flow.Facts {
	w := s.walker(u)
	w.Receiver(u.receiver(), flow.Receiver)
	u.arguments(w, flow.Prompt)
	if !u.last().Types.Empty() && u.f.Language.Family == "dotnet" {
		w.Value(u.last().Types, flow.Schema, "schema")
	}
	return w.Facts
}

// verbatim gives every string that a chain's arguments hold, as for a URL or a command line.
func (s *scanner) verbatim(u use, withReceiver bool) (string, flow.Facts) {
	w := s.walker(u)
	if withReceiver {
		w.Receiver(u.receiver(), flow.Verbatim)
	}
	u.arguments(w, flow.Verbatim)
	return strings.Join(lists.Map(w.Texts, flow.Text.Shown), " "), w.Facts
}

// bodyMethods complete a request or a command after the call that starts it.
const bodyMethods words.List = "json body bodyvalue setbody uri sendjson arg args"

// completes reports whether a link is such a method, or Kotlin's block after the arguments.
func completes(link syntax.Link) bool {
	return link.Called && (link.Name == "" || bodyMethods.Has(words.Fold(link.Name)))
}

func newCall(u use, invocation, provider string, facts flow.Facts) *call {
	f, head := u.f, u.links[0].At
	var names []string
	for _, link := range u.links {
		if f.Kind(link.At) == syntax.Name {
			names = append(names, link.Name)
		}
	}
	return &call{
		Place: Place{f.Path, f.Line(head)}, function: functionAt(f, head), spelled: strings.Join(names, "."),
		invocation: invocation, provider: provider, facts: facts, source: f.Source, file: f, at: head, use: u, request: invocation != "",
	}
}

func functionAt(f *syntax.File, at int) string {
	fn := f.FuncAt(at)
	if fn == nil {
		return f.OwnerAt(at)
	}
	name := fn.Name
	if fn.Parent != nil && fn.Parent.Name == name {
		return functionAt(f, fn.Parent.At)
	}
	if fn.Class == "" && fn.Parent != nil {
		return functionAt(f, fn.Parent.At) + "." + name
	}
	if fn.Class != "" {
		return fn.Class + "." + name
	}
	if owner := f.OwnerAt(fn.At); owner != "" && owner != name {
		return owner + "." + name
	}
	return name
}
