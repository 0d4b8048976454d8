package flow

import (
	"slices"
	"strings"
	"unicode"

	"evals/pkg/scan/catalog"
	"evals/pkg/scan/project"
	"evals/pkg/scan/syntax"
	"evals/pkg/scan/words"
)

// links walks a chain: what it starts from, and then the arguments of its calls.
func (w *Walker) links(a aim, links []syntax.Link) []Text {
	f := a.f
	texts, next := w.start(a, links)
	for _, link := range links[next:] {
		if a.role == Schema && !a.muted && link.Called && f.Word(link.At-1) == "." {
			w.Schema = append(w.Schema, link.Name)
		}
		if link.Called {
			texts = append(texts, w.arguments(a, link)...)
		}
	}
	return texts
}

// arguments walks the arguments of a call that has not been followed into its function.
func (w *Walker) arguments(a aim, link syntax.Link) []Text {
	f := a.f
	if isLookup(f, link.Args) {
		if items := f.Split(link.Args); len(items) > 0 {
			link.Args.From = min(items[0].To+1, link.Args.To)
		}
	}
	role := RoleOf(link.Name)
	if role == Schema && (link.Name == "format" || f.Is(link.At, "output", "Output")) || role == Ignored && a.role == Verbatim || link.Name == "execute" || link.Name == "Execute" {
		role = Unknown
	}
	a.loader = a.loader || NamesPrompt(link.Name)
	if NamesPrompt(link.Name) && !a.muted && role == Unknown && (a.role == Prompt || a.role == System) {
		w.NamesPrompt = true
	}
	switch {
	case role != Unknown && !a.data && len(a.path) == 0:
		if !a.muted {
			w.Keys = append(w.Keys, strings.TrimPrefix(strings.TrimPrefix(words.Fold(link.Name), "set"), "with"))
		}
		if role == Prompt && a.role != Receiver || role == System && len(f.Split(link.Args)) > 1 {
			if a.role != Verbatim && a.role != Schema && role == System {
				a.role = System
			}
			return w.items(a, link.Args)
		}
		return w.keyedValue(a, link.Name, role, link.Args)
	case a.role != Prompt && a.role != System:
	case words.List("format formatted formatmessages formatprompt render replace substitute").Has(words.Fold(link.Name)) && f.Word(link.At-1) == "." &&
		!isString(f, link.Args.From):
		a.data, a.path = true, nil
	case !isConstructor(link.Name) && !carriers.In(link.Name) && !NamesPrompt(link.Name):
		a.muted, a.path = true, nil
	}
	return w.items(a, link.Args)
}

func isConstructor(name string) bool { return name != "" && unicode.IsUpper(rune(name[0])) }

// unwrappers select nothing: they only take a value out of a future or an option.
const unwrappers words.List = "await class Result Value Body body content text strip chomp squish freeze join to_s to_json"

// selection turns the links up to the first call into a path.
func selection(f *syntax.File, links []syntax.Link, rest []string) (path []string) {
	for _, link := range links {
		switch {
		case link.Name == "get" && link.Called && !link.Args.Empty():
			path = append(path, keyOf(f, link))
		case link.Name == "languageModel" && link.Called: // an alias in the AI SDK's customProvider
			path = append(path, "languageModels", keyOf(f, link))
		case link.Called:
			return path
		case link.Name == "" && f.StartsChain(link.Index.From):
			path = append(path, "*")
		case link.Name != "" && (!unwrappers.Has(link.Name) || f.Kind(link.At) != syntax.Name):
			path = append(path, link.Name)
		}
	}
	return append(path, rest...)
}

func keyOf(f *syntax.File, call syntax.Link) string {
	if f.Kind(call.Args.From) == syntax.Text {
		return f.Value(call.Args.From)
	}
	return "*"
}

// start walks the longest beginning of a chain that leads somewhere, and says which link is next.
func (w *Walker) start(a aim, links []syntax.Link) (texts []Text, next int) {
	f, outer := a.f, a.path
	if f.Kind(links[0].At) != syntax.Name {
		if !isString(f, links[0].At) {
			a.path = selection(f, links[1:], outer)
		}
		return w.literal(a, links[0].At), 1
	}
	if f.Word(links[0].At-1) == "." {
		return nil, 0
	}
	for i := len(links) - 1; i >= 0; i-- {
		if a.muted && i > 0 || links[i].Called && i > 0 && a.role == Schema {
			continue
		}
		target := w.resolver.Lookup(f, links[:i+1])
		if (a.role == Prompt || a.role == System) && !a.muted && NamesPrompt(links[i].Name) && isMember(f, links[:i+1], target) {
			overrides := w.resolver.Overrides(f, f.ClassAt(links[i].At), links[i].Name)
			target.Funcs, target.Bindings = slices.Concat(target.Funcs, overrides.Funcs), slices.Concat(target.Bindings, overrides.Bindings)
		}
		a.path = selection(f, links[i+1:], outer)
		if i == 0 && target.Module != "" && !a.muted {
			if loaded := w.templateFiles(a, target.Module); loaded != nil && a.role != Schema {
				return loaded, 1
			}
		}
		if !target.Found() || target.Files != nil || target.Funcs != nil && !w.follows(a, links, i, target.Funcs[0]) {
			continue
		}
		models := len(w.Models)
		texts = w.target(a, target, links[i])
		if slices.Contains(a.path, "*") && len(Prose(texts)) > 1 {
			w.Dispatch = append(w.Dispatch, "the prompt is looked up by a key: "+f.Code(syntax.Span{From: links[0].At, To: f.ChainAt(links[0].At).End}))
		}
		if len(w.Models) > models && slices.Contains(a.path, "languageModels") {
			return texts, len(links) // the alias is no model's name
		}
		if links[i].Called && len(target.Bindings) == 1 && NamesPrompt(links[i].Name) && !a.muted && target.Bindings[0].Class == "" {
			w.Dispatch = append(w.Dispatch, "the prompt's builder is chosen at run time: "+target.Bindings[0].File.Code(target.Bindings[0].Value))
		}
		if i > 0 && target.Bindings != nil { // a field of an object that was passed in
			muted := a
			muted.muted, muted.path = true, selection(f, links[1:], outer)
			w.target(muted, w.resolver.Lookup(f, links[:1]), links[0])
		}
		if len(texts) == 0 && target.Param == nil {
			w.unresolved(a, links, target)
		}
		// The arguments may reach the prompt by a way that the walk cannot follow.
		if links[i].Called && (len(a.path) == 0 && a.role != Schema || target.Funcs == nil) {
			return texts, i
		}
		return texts, i + 1
	}
	w.unresolved(a, links, project.Target{})
	return nil, 0
}

// isMember reports whether the links select a member of the enclosing class, which a subclass may replace.
func isMember(f *syntax.File, links []syntax.Link, target project.Target) bool {
	implicit := len(links) == 1 && f.Language.ImplicitSelf && len(target.Funcs) > 0
	return (implicit || len(links) == 2 && f.IsSelf(links[0].At)) && f.ClassAt(links[0].At) != ""
}

// unresolved notes what a name says when its value is not to be seen.
func (w *Walker) unresolved(a aim, links []syntax.Link, target project.Target) {
	last := links[len(links)-1]
	if last.Name == "class" && len(links) > 1 {
		last = links[len(links)-2]
	}
	switch {
	case a.muted || last.Called:
	case a.role == Model && !target.Found() && catalog.ProviderOfModel(last.Name) != "" && strings.ContainsFunc(last.Name, unicode.IsDigit):
		w.Models = append(w.Models, last.Name) // a constant of the SDK
	case a.role == Schema && !target.Found() && isConstructor(last.Name):
		w.Schema = append(w.Schema, last.Name)
	case (a.role == Prompt || a.role == System) && NamesPrompt(last.Name) && (a.f.IsSelf(links[0].At) || last.Name == strings.ToUpper(last.Name)):
		w.NamesPrompt = true
	}
}

// follows decides whether a function's result is part of the call, or data that passes through it.
func (w *Walker) follows(a aim, links []syntax.Link, i int, fn *syntax.Func) bool {
	awaited := a.f.Word(links[0].At-1) == "await"
	switch {
	case a.muted:
		return false
	case a.role == Schema && !links[i].Called: // a function given as a tool
		w.Schema = append(w.Schema, toolDefinition(fn)...)
		return false
	case !links[i].Called && fn.Class == "" && !NamesPrompt(fn.Name) && !a.f.Language.ImplicitSelf:
		return false // it is only handed on
	case a.role != Prompt && a.role != System, NamesPrompt(fn.Name), NamesPrompt(project.Stem(fn.File.Path)):
		return true
	case a.data:
		return !awaited && fn.File == a.f
	}
	return !awaited || IsPromptParam(fn.Name)
}

// toolDefinition is what a model is told of a function: its name, its parameters and its docstring.
func toolDefinition(fn *syntax.Func) (definition []string) {
	f := fn.File
	for at := fn.At; at < fn.Body.From || at <= fn.Body.From+1 && f.Language.Family == "python"; at++ {
		if kind := f.Kind(at); kind == syntax.Text || kind == syntax.Name && at < fn.Body.From {
			definition = append(definition, f.Value(at))
		}
	}
	return definition
}

func (w *Walker) target(a aim, target project.Target, link syntax.Link) (texts []Text) {
	if target.Param != nil {
		texts = w.param(a, target.Owner, target.Param)
	}
	alternatives := 0
	for _, binding := range target.Bindings {
		found := w.binding(a, binding)
		if texts = append(texts, found...); !binding.Adds && isLong(found) {
			alternatives++
		}
	}
	for _, fn := range target.Funcs {
		inside := a
		inside.f, inside.frame = fn.File, &frame{fn: fn, args: link.Args, caller: a}
		inside.loader = a.loader || NamesPrompt(fn.Name)
		if a.frame.calls(fn) {
			continue
		}
		for _, returned := range fn.Returns() {
			found := w.expression(inside, returned)
			if texts = append(texts, found...); isLong(found) {
				alternatives++
			}
		}
	}
	if alternatives > 1 && !a.data && a.role != Verbatim {
		w.Dispatch = append(w.Dispatch, link.Name+" differs from one branch or subclass to another")
	}
	for _, class := range target.Classes {
		texts = append(texts, w.class(a, class)...)
	}
	return texts
}

func isLong(texts []Text) bool {
	return slices.ContainsFunc(texts, func(t Text) bool { return t.Words() >= 6 })
}

func (fr *frame) calls(fn *syntax.Func) bool {
	return fr != nil && (fr.fn == fn || fr.caller.frame.calls(fn))
}

func (w *Walker) binding(a aim, binding *syntax.Binding) []Text {
	if a.muted && binding.Class != "" && binding.File != a.f {
		return nil
	}
	if a.data && a.role != Verbatim && !NamesPrompt(binding.Name) && binding.Name != strings.ToUpper(binding.Name) {
		a.hops++
		a.muted = a.muted || a.hops > maxHops
	}
	if a.f = binding.File; !w.firstVisit(a, binding.At) {
		return nil
	}
	if binding.Embeds != "" && !a.muted {
		return w.templateFiles(a, binding.Embeds)
	}
	if binding.Picks != "" {
		a.path = append([]string{binding.Picks}, a.path...)
	}
	if f, at := a.f, binding.Value.From; binding.Class != "" && f.Is(at, "Field", "field") && f.Word(at+1) == "(" {
		// Of a field's declaration, only the default is a value.
		defaults := Passed(f, f.Inside(at+1), &syntax.Param{Name: "default"})
		if defaults == nil {
			return nil
		}
		return w.expression(a, defaults[0])
	}
	if binding.Key != "" {
		return w.item(a, binding.Key, binding.Value)
	}
	return w.expression(a, binding.Value)
}

func (w *Walker) param(a aim, fn *syntax.Func, param *syntax.Param) (texts []Text) {
	if param.Unpacked && !param.Rest {
		a.path = append([]string{param.Name}, a.path...)
	}
	for fr := a.frame; fr != nil; fr = fr.caller.frame {
		if fr.fn != fn {
			continue
		}
		outside := a
		outside.f, outside.frame = fr.caller.f, fr.caller.frame
		passed := Passed(outside.f, fr.args, param)
		for _, value := range passed {
			texts = append(texts, w.expression(outside, value)...)
		}
		if len(passed) > 0 && !param.Unpacked {
			return texts
		}
	}
	if fn.File == w.site.file && fn.Body.Has(w.site.at) {
		w.forward(a, fn, param)
	} else if project.IsConstructor(fn) && !a.muted && (a.role == System || NamesPrompt(param.Name)) && w.firstVisit(aim{f: fn.File, role: a.role, path: []string{param.Name}}, fn.At) {
		w.NamesPrompt = true
		texts = append(texts, w.constructed(a, fn, param)...)
	}
	if param.Unpacked && !param.Rest {
		a.path = a.path[1:]
	}
	a.f = fn.File
	return append(texts, w.expression(a, param.Default)...)
}

// constructed walks what each maker of an object gives for a parameter of its constructor.
func (w *Walker) constructed(a aim, constructor *syntax.Func, param *syntax.Param) (texts []Text) {
	alternatives := 0
	for _, call := range w.resolver.Constructions(constructor) {
		a.f, a.frame = call.File, nil
		for _, value := range Passed(call.File, call.Span, param) {
			found := w.expression(a, value)
			if texts = append(texts, found...); isLong(found) {
				alternatives++
			}
		}
	}
	if alternatives > 1 {
		w.Dispatch = append(w.Dispatch, "each "+constructor.Class+" is made with its own "+param.Name)
	}
	return texts
}

func (w *Walker) forward(a aim, fn *syntax.Func, param *syntax.Param) {
	whole := IsPromptParam(param.Name) || slices.ContainsFunc(a.path, IsPromptParam)
	role := a.role
	if role == Receiver && whole {
		role = Prompt
	}
	if RoleOf(param.Name) != Ignored || whole {
		w.Forwards = append(w.Forwards, Forward{fn, param, role, a.key, a.path, whole})
	}
}

// Passed finds the arguments that a call gives for a parameter.
func Passed(f *syntax.File, args syntax.Span, param *syntax.Param) (values []syntax.Span) {
	position := 0
	for _, item := range f.Split(args) {
		key, value := f.Keyed(item)
		if key == param.Name || key == "" && (position == param.Position || param.Rest && !param.Unpacked && position > param.Position) {
			values = append(values, value)
		}
		if key == "" {
			position++
		}
	}
	return values
}

// class walks the fields of a class that is a schema, or the one field that the path selects.
func (w *Walker) class(a aim, class *syntax.Class) []Text {
	if a.muted {
		return nil
	}
	if len(a.path) > 0 {
		member := w.resolver.Member([]*syntax.Class{class}, a.path[0])
		link := syntax.Link{Name: a.path[0]}
		a.path = a.path[1:]
		return w.target(a, project.Target{Bindings: member.Bindings}, link)
	}
	f := class.File
	if a.f = f; a.role != Schema || !w.firstVisit(a, class.At) {
		return nil
	}
	for at := class.Body.From; at < class.Body.To && w.step(a); at++ {
		if fn := f.FuncAt(at); fn != nil && fn.At > class.At {
			at = max(at, fn.Body.To-1)
		} else if f.StartsChain(at) && isConstructor(f.Word(at)) && f.Word(at) != class.Name {
			if inner := w.resolver.Lookup(f, f.ChainAt(at).Links[:1]); inner.Classes != nil {
				w.class(a, inner.Classes[0])
			} else {
				w.Schema = append(w.Schema, f.Word(at))
			}
		} else if kind := f.Kind(at); kind == syntax.Name || kind == syntax.Text || kind == syntax.Number {
			w.Schema = append(w.Schema, f.Value(at))
		}
	}
	return nil
}
