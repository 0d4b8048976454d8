package scan

import (
	"cmp"
	"slices"
	"strings"

	"evals/pkg/base/words"
	"evals/pkg/source/catalog"
	"evals/pkg/source/flow"
	"evals/pkg/source/syntax"
)

const (
	httpVerbs words.List = `fetch $fetch ofetch post request send do urlopen axios got ky stream postasjson postjson postforobject postforentity
		exchange newcall neweventsource curlexec wpremotepost wpsaferemotepost filegetcontents fetcheventsource requesturl ajax execute preparepost`
	// requestBuilders make a request that another call sends.
	requestBuilders words.List = "newrequest newrequestwithcontext httprequestmessage"
)

func buildsRequest(u use) bool {
	name := u.last().Name
	return requestBuilders.Has(u.name) || name == "Request" && u.f.Language.Family != "go" ||
		u.name == "post" && slices.ContainsFunc(u.links, func(link syntax.Link) bool { return strings.HasSuffix(link.Name, "Builder") })
}

const (
	// sendingWords are in the names of a repository's own HTTP helpers; notSending start those of functions that do something else with a request.
	sendingWords words.List = "post fetch request send call api http sse stream"
	notSending   words.List = "build create new prepare to get parse validate convert log handle on is map"
	routers      words.List = "app router server fastify route routes mux r e g group"
)

// httpCall recognises a POST to a model's endpoint, by its URL or by the shape of its body.
func (s *scanner) httpCall(u use) *call {
	name := u.last().Name
	known := httpVerbs.Has(u.name) || requestBuilders.Has(u.name)
	if !known && !namesSender(name) || u.last().Args.Empty() && len(u.links) < 3 && len(u.after) == 0 {
		return nil
	}
	// app.post("/v1/chat/completions", handler) serves the path.
	if head := u.links[0]; u.f.Word(head.At-1) == "@" || len(u.links) == 2 && routers.Has(strings.ToLower(head.Name)) {
		return nil
	}
	if u.name == "send" && u.f.Language.Family == "python" {
		return nil // in Python that is a socket or an agent
	}
	if (u.name == "post" || u.name == "send" && u.f.Language.Family == "go") && len(u.after) == 0 && len(u.links) == 2 && len(u.f.Split(u.last().Args)) == 1 && u.inBlock() == nil {
		return nil // no room for both a URL and a body: a message is posted
	}
	u = u.withoutClosure()
	helpers := s.Resolver().Lookup(u.f, u.links).Funcs
	isType := name[0] < 'a' && name[0] >= 'A' && u.f.Language.Family != "go" && u.f.Language.Family != "dotnet"
	if slices.ContainsFunc(helpers, takesNoURL) || !known && helpers == nil && (isType || !words.List("post fetch request").In(name)) {
		return nil
	}
	text, facts := s.verbatim(u, true)
	provider, ok := modelEndpoint(text, &facts, u.f.Source)
	if !ok {
		return nil
	}
	found := newCall(u, HTTP, provider, s.walk(u))
	found.viaHelper = helpers != nil
	return found
}

// declaredRequests finds the methods of an interface that Retrofit, Feign or Refit turn into requests.
func declaredRequests(f *syntax.File) (calls []*call) {
	for _, fn := range f.Funcs {
		for at := fn.Decorators().From; fn.Body.Empty() && at < fn.At; at++ {
			if f.Kind(at) != syntax.Text || !words.List("post postmapping postexchange").Has(words.Fold(f.Word(at-2))) {
				continue
			}
			if provider, ok := modelEndpoint(f.Value(at), &flow.Facts{}, f.Source); ok {
				found := newCall(useOfDefinition(fn), HTTP, provider, flow.Facts{})
				found.declared, calls = fn, append(calls, found)
			}
		}
	}
	return calls
}

func namesSender(name string) bool {
	parts := words.Split(name)
	return len(parts) > 0 && !notSending.Has(parts[0]) && (sendingWords.Has(parts[0]) || sendingWords.Has(parts[len(parts)-1]) || slices.Contains(parts, "fetch"))
}

// takesNoURL reports whether a helper such as makeRequest knows the endpoint itself. Its callers are then found as a wrapper's.
func takesNoURL(fn *syntax.Func) bool {
	return !slices.ContainsFunc(fn.Params, func(p syntax.Param) bool {
		return words.List("*url* uri *path *endpoint* route resource input").Matches(p.Name) || p.Name == "req" && fn.File.Language.Family == "go"
	})
}

// modelEndpoint decides from the strings and keys of a request whether it asks a model for text.
// For a path that others use too, it helps if the source around the request names the provider.
func modelEndpoint(text string, facts *flow.Facts, source string) (provider string, ok bool) {
	var addresses []string
	for field := range strings.FieldsSeq(text) {
		if strings.ContainsAny(field, "/:") && !strings.HasPrefix(field, "application/") {
			addresses = append(addresses, strings.TrimSuffix(field, "/"))
		} else if field == "completions" || field == "responses" { // a path that a helper adds to its base
			addresses = append(addresses, "/"+field)
		}
	}
	address := strings.Join(addresses, " ")
	host := catalog.ProviderOfHost(address)
	has := func(keys ...string) bool {
		return facts.HasKey(keys...) || slices.ContainsFunc(keys, func(key string) bool { return strings.Contains(text, `"`+key+`"`) })
	}
	if _, model, found := strings.Cut(address, "/models/"); found && catalog.OtherModels.In(strings.SplitN(model, ":", 2)[0]) {
		return "", false
	}
	chat := has("model") && has("messages")
	for _, endpoint := range catalog.Endpoints {
		_, after, found := strings.Cut(address, endpoint.Path)
		if !found || after != "" && strings.IndexByte(" ?\"'{", after[0]) < 0 {
			continue
		}
		ownRoute := slices.ContainsFunc(addresses, func(a string) bool { return strings.HasPrefix(a, "/api/") && strings.Contains(a, endpoint.Path) })
		byBody := has("model") && has("messages", "prompt", "input") && (endpoint.Provider != "ollama" || has("stream", "options"))
		if host != "" || !ownRoute && (!endpoint.Shared || byBody || strings.Contains(strings.ToLower(source), endpoint.Provider)) {
			return cmp.Or(host, endpoint.Provider), true
		}
		return "", false
	}
	if slices.ContainsFunc(catalog.OtherPaths.All(), func(other string) bool { return strings.Contains(address, other) }) {
		return "", false
	}
	if has("contents") && has("generationconfig", "systeminstruction", "parts") {
		return "google", true
	}
	// With no path in sight, the body decides. A visible path that is none of the above is the application's own.
	ownPath := slices.ContainsFunc(addresses, func(a string) bool { return strings.Contains(a, "/api/") })
	return host, chat && (host != "" || !ownPath && (facts.HasKey("role") || has("maxtokens", "temperature", "stream")))
}
