package scan

import (
	"maps"
	"slices"
	"strings"

	"evals/pkg/base/words"
	"evals/pkg/source/flow"
	"evals/pkg/source/project"
	"evals/pkg/source/syntax"
)

const (
	// maxWrappers bounds the functions between a site and its request.
	maxWrappers = 7
	// A function that writes fewer words than ownWords supplies no prompt of its own. One that writes
	// fewer than defaultWords may only add a default or a note on the format to what it is given.
	ownWords     = 3
	defaultWords = 40
	// purposeWords is more than a stock system prompt has.
	purposeWords = 12
)

type position struct {
	file string
	at   int
}

// climber links calls to the callers of the functions whose parameters they pass on.
type climber struct {
	*scanner
	known   map[position]*call
	callers map[*syntax.Func][]*call
}

// climb replaces each request that only passes on a prompt with the calls that supply one.
func (s *scanner) climb(found []*call) []*call {
	g := climber{s, map[position]*call{}, map[*syntax.Func][]*call{}}
	requests := slices.DeleteFunc(slices.Clone(found), func(c *call) bool { return c.presumed })
	g.link(requests)
	// What the climb has reached needs no presumption.
	reached := map[position]bool{}
	for _, c := range g.known {
		for fn := c.enclosing(); fn != nil; fn = fn.Parent {
			reached[position{c.File, fn.At}] = true
		}
	}
	presumed := slices.DeleteFunc(found, func(c *call) bool { return !c.presumed || reached[position{c.File, c.at}] })
	g.link(presumed)

	lifter := lifter{}
	var sites []*call
	for _, request := range slices.Concat(requests, presumed) {
		if request.request {
			sites = append(sites, lifter.sitesOf(request)...)
		}
	}
	return s.withoutIdle(slices.DeleteFunc(sites, func(c *call) bool { return c.presumed }), requests, lifter)
}

func (g climber) link(level []*call) {
	earlier := maps.Clone(g.known)
	for _, request := range level {
		g.known[position{request.File, request.at}] = request
	}
	for depth := 0; len(level) > 0 && depth < maxWrappers; depth++ {
		forwards := map[*syntax.Func][]flow.Forward{}
		for _, c := range level {
			if c.wrapper = c.passesOn(depth); c.wrapper != nil {
				forwards[c.wrapper] = append(forwards[c.wrapper], c.facts.Forwards...)
			}
		}
		var next []*call
		var walks []func()
		for _, c := range level {
			if c.wrapper == nil {
				continue
			}
			if _, done := g.callers[c.wrapper]; !done {
				g.callers[c.wrapper] = nil
				for _, u := range g.callsOf(c.wrapper, true) {
					at := position{u.f.Path, u.links[0].At}
					if earlier[at] != nil {
						continue
					}
					if g.known[at] == nil {
						caller := newCall(u, "", "", flow.Facts{})
						g.known[at], next = caller, append(next, caller)
						walks = append(walks, func() { caller.facts = g.walkCaller(u, c.wrapper, forwards[c.wrapper]) })
					}
					if g.known[at].viaHelper {
						g.known[at].request = false // the helper's own request has been found
					}
					g.callers[c.wrapper] = append(g.callers[c.wrapper], g.known[at])
				}
			}
			for _, caller := range g.callers[c.wrapper] {
				if caller.file != c.file || !c.wrapper.Body.Has(caller.at) {
					c.above, caller.below = append(c.above, caller), append(caller.below, c)
				}
			}
		}
		project.Each(walks, func(_ int, walk func()) { walk() })
		level = next
	}
}

// withoutIdle drops the wrappers that no site calls.
func (s *scanner) withoutIdle(sites, requests []*call, lifter lifter) []*call {
	// A provider's class often has methods that nothing calls, beside those that are used.
	// An adapter's are called by the library whose interface it implements.
	hasAuthor := slices.ContainsFunc(sites, func(c *call) bool { return c.words() >= ownWords && c.request })
	lifted := map[string]bool{}
	for _, request := range requests {
		lifted[request.File] = lifted[request.File] || request.request && !slices.Contains(lifter[request], request)
	}
	return slices.DeleteFunc(sites, func(c *call) bool {
		return c.wrapper != nil && c.above == nil && c.words() < ownWords && isGeneral(c.wrapper.Name) &&
			(lifted[c.File] || c.wrapper.Class != "" && c.takesPrompt() && s.libraries.byFamily[c.file.Language.Family].byName[words.Fold(c.wrapper.Name)] != nil && hasAuthor)
	})
}

// words counts the words of prompt that the call's own function supplies.
func (c *call) words() (count int) {
	for _, text := range c.facts.Texts {
		if text.IsProse() {
			count += text.Words()
		}
		if count >= defaultWords { // more makes no difference
			break
		}
	}
	return count
}

// takesPrompt reports whether the call passes on a parameter that is named as a whole prompt.
func (c *call) takesPrompt() bool {
	return slices.ContainsFunc(c.facts.Forwards, func(forward flow.Forward) bool { return forward.Whole })
}

// isBare reports whether the call's function has no prompt of its own: at most a few fixed notes that other code adds.
func (c *call) isBare() bool {
	own := c.words()
	first, last := c.extent()
	return own < ownWords || own < defaultWords && !slices.ContainsFunc(flow.Prose(c.facts.Texts), func(text flow.Text) bool {
		return text.Role == flow.System || text.Shown() != text.Marked || text.Parts[0].File == c.File && first <= text.Parts[0].Line && text.Parts[0].Line <= last
	})
}

// addOns name what a caller may add to a function's own prompt.
const addOns words.List = "custom extra additional"

// passesOn returns the function from whose parameter the call may get its prompt, or nil.
// Far from the request, a parameter that is not named as a prompt is the user's input.
func (c *call) passesOn(depth int) (wrapper *syntax.Func) {
	if c.declared != nil {
		return c.declared
	}
	own := c.words()
	supplies := own >= ownWords || c.facts.NamesPrompt
	best := 0
	for _, forward := range c.facts.Forwards {
		// The surest parameter decides, and of equals the innermost function.
		rank := 0
		switch {
		case forward.Role != flow.Prompt && forward.Role != flow.System:
		case own >= purposeWords && !isGeneral(forward.Func.Name) && !flow.NamesPrompt(forward.Param.Name):
			// It has a purpose and a prompt, and is handed a conversation.
		case supplies && addOns.In(forward.Param.Name+" "+strings.Join(forward.Path, " ")):
		case forward.Whole:
			rank = 3
		case own < defaultWords && !c.facts.NamesPrompt && (own < ownWords || isGeneral(forward.Func.Name)) && isModelRequest(forward):
			rank = 2
		case own < ownWords && isAsker(forward.Func):
			rank = 1
		case supplies || depth > 1 && !isGeneral(forward.Func.Name):
		case forward.Param.Rest || words.List("args options opts params request req payload body").In(forward.Param.Name):
			rank = 2
		default:
			rank = 1
		}
		if rank > best || rank > 0 && rank == best && forward.Func.At > wrapper.At {
			wrapper, best = forward.Func, rank
		}
	}
	if wrapper == nil && own < defaultWords {
		asked := askedParams(c.enclosing())
		if slices.ContainsFunc(c.facts.Texts, func(text flow.Text) bool { return text.Role == flow.Prompt && text.Words() >= ownWords }) {
			asked = slices.DeleteFunc(asked, func(forward flow.Forward) bool { return !forward.Whole }) // a text to fill its own prompt
		}
		// With no prompt in sight, its callers may have put one into the object beforehand.
		if fn := c.enclosing(); len(asked) > 0 || c.isBare() && !c.facts.NamesPrompt && fn != nil && isAsker(fn) {
			c.facts.Forwards, wrapper = append(c.facts.Forwards, asked...), fn
		}
	}
	return wrapper
}

// enclosing is the function around a call in code, or nil.
func (c *call) enclosing() *syntax.Func {
	if c.file == nil {
		return nil
	}
	return c.file.FuncAt(c.at)
}

// isModelRequest reports whether a parameter holds all that a model is asked, to judge by a type such as CompletionRequest or a field such as prompt_user.
func isModelRequest(forward flow.Forward) bool {
	return len(forward.Path) == 1 && words.List("prompt").In(forward.Path[0]) || slices.ContainsFunc(forward.Func.File.Names(forward.Param.Type), func(name string) bool {
		return words.List("llm completion completions generate generation inference").In(name) && words.List("request params options data input args").In(name)
	})
}

// lifter remembers the sites that each call stands for.
type lifter map[*call][]*call

func (l lifter) sitesOf(c *call) []*call {
	if sites, done := l[c]; done {
		return sites
	}
	l[c] = nil // a cycle of wrappers adds nothing
	var above []*call
	for _, caller := range c.above {
		for _, site := range l.sitesOf(caller) {
			if !slices.Contains(above, site) {
				above = append(above, site)
			}
		}
	}
	l[c] = c.orCallers(above)
	return l[c]
}

// orCallers chooses between the call and the sites above it.
func (c *call) orCallers(above []*call) []*call {
	if len(above) == 0 {
		return []*call{c}
	}
	own := c.words()
	authors := slices.DeleteFunc(slices.Clone(above), func(site *call) bool {
		// A function with a purpose and a long prompt of its own is no wrapper for what lies far above it.
		return own >= defaultWords && !isGeneral(c.wrapper.Name) && !slices.Contains(c.above, site) ||
			site.words() < ownWords && site.merged == nil && (!site.facts.NamesPrompt || own >= defaultWords || !c.takesPrompt() && !isGeneral(c.wrapper.Name))
	})
	if own >= defaultWords && !isGeneral(c.wrapper.Name) { // a call and its retry serve one purpose
		authors = slices.CompactFunc(authors, func(a, b *call) bool { return a.enclosing() == b.enclosing() })
	}
	switch {
	case len(authors) > 1, c.declared != nil, own < ownWords && slices.ContainsFunc(above, func(site *call) bool { return site.request }):
		return above
	case c.isBare() && isGeneral(c.wrapper.Name) && (isWidelyUsed(above) || servesPurposes(above)):
		return above // their prompts are out of sight, as in templates that are loaded by name
	case own < ownWords && len(authors) == 0 && len(above) == 1 && (c.request || isGeneral(c.wrapper.Name)) && above[0].hasImplementations(c.wrapper.Name):
		return above // one call of an interface, and not one site for each adapter
	case len(authors) == 0:
	case (own < defaultWords || isGeneral(c.wrapper.Name) && c.wrapper.Class == "") &&
		(authors[0].merged == nil || authors[0].words() >= ownWords || c.wrapper.Class == "" && authors[0].File != c.File) && (isGeneral(c.wrapper.Name) && !c.isPrivateStep() || authors[0].hasImplementations(c.wrapper.Name)):
		return above
	default:
		c.merged = authors[0]
	}
	return []*call{c}
}

// isWidelyUsed reports whether the calls lie in more files than the ways in of one chat would.
func isWidelyUsed(calls []*call) bool {
	var files []string
	for _, c := range calls {
		files = append(files, c.File)
	}
	return len(sorted(files)) > 2
}

// servesPurposes reports whether the calls lie in several functions that are each named for a task of its own.
func servesPurposes(calls []*call) bool {
	var names []string
	for _, c := range calls {
		if fn := c.enclosing(); fn != nil && !isGeneral(fn.Name) && !words.List("main post handle handler on route endpoint test").In(fn.Name) {
			names = append(names, fn.Name)
		}
	}
	return len(sorted(names)) > 1
}

// generalWords say how a model is asked, and nothing of what for.
const generalWords words.List = `a ai llm llms gpt chatgpt model models openai open claude anthropic gemini google ollama bedrock azure groq mistral deepseek
	openrouter router api call ask get send make do run create generate gen query invoke request req fetch execute exec complete completion
	completions chat converse prompt predict infer inference stream streaming streamed wrapper async sync text content contents message messages response
	reply answer result json object structured output with and to from retry retries backoff fallback safe raw simple single once provider
	client agent unified tools tool parse cached internal impl inner no non mini pool batch cache if user system
	template vision local remote x xai grok plain native compatible try`

// isGeneral reports whether a function is named as a way to ask a model anything.
func isGeneral(name string) bool {
	return !slices.ContainsFunc(words.Split(name), func(word string) bool { return !generalWords.Has(word) && !strings.ContainsAny(word, "0123456789") })
}

// isPrivateStep reports whether the call's function is a hidden part of its only caller.
func (c *call) isPrivateStep() bool {
	fn, caller := c.wrapper, c.above[0]
	return len(c.above) == 1 && caller.File == c.File && (fn.Class != "" && fn.Class == c.file.ClassAt(caller.at) || fn.Parent != nil || strings.HasPrefix(fn.Name, "_"))
}

// hasImplementations reports whether the call reaches several functions of that name, as one for each provider.
func (c *call) hasImplementations(name string) bool {
	return slices.ContainsFunc(c.below, func(other *call) bool { return other.wrapper.Name == name && other.wrapper != c.below[0].wrapper })
}
