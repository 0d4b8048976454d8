package scan

import (
	"slices"
	"strings"
	"sync"

	"evals/pkg/base/words"
	"evals/pkg/source/catalog"
	"evals/pkg/source/project"
)

// What a word says of the file that holds it. Only files with the right words are parsed.
const (
	namesLibrary uint8 = 1 << iota
	namesTopic
	namesEndpoint
	namesAgent
	namesModel
	namesBody
	sends
	spawns
)

var wordTraits = sync.OnceValue(func() map[string]uint8 {
	traits := map[string]uint8{}
	add := func(trait uint8, list words.List) {
		for _, word := range list.All() {
			traits[word] |= trait
		}
	}
	for _, library := range catalog.Libraries() {
		add(namesLibrary, library.Marks)
	}
	for _, agent := range catalog.Agents {
		if name, _, _ := strings.Cut(agent.Binary, "-"); len(name) > 1 && !words.List("cursor amp").Has(name) {
			traits[name] |= namesAgent
		}
	}
	add(namesEndpoint, "completions generatecontent streamgeneratecontent anthropic ollama openai 11434 generationconfig")
	add(namesModel, "model")
	add(namesBody, "messages prompt")
	add(sends, httpVerbs+" curl wget invokerestmethod")
	return traits
})

func vocabulary() project.Vocabulary {
	known := wordTraits()
	return project.Vocabulary{Noted: namesLibrary, Traits: func(word string) uint8 {
		traits := known[word]
		has := func(parts ...string) bool { return words.ContainsAny(word, parts...) }
		if len(word) > 60 {
			return traits
		}
		if has("llm", "prompt", "chat", "gpt", "gemini", "claude", "openai", "bedrock", "agent") || strings.HasSuffix(word, "chain") {
			traits |= namesTopic
		}
		if has("claude", "codex", "opencode", "cursoragent") {
			traits |= namesAgent
		}
		if has("post", "fetch", "request", "api") {
			traits |= sends
		}
		if has("run", "exec", "spawn", "command", "popen", "process", "system", "shell") {
			traits |= spawns
		}
		return traits
	}}
}

// worthReading reports whether a file has the words that any request needs.
func (s *scanner) worthReading(source *project.Source) bool {
	has := func(traits uint8) bool { return source.Traits&traits == traits }
	holds := func(word string) bool { return source.MayHold(project.HashOf(word)) }
	if holds("agent") && holds("cursor") || holds("q") && holds("chat") && source.Language == nil || holds("amp") && (source.Language == nil || holds("execute")) {
		source.Traits |= namesAgent
	}
	switch {
	case s.mayUseIdiom(source):
		return true
	case source.Language == nil:
		return source.Traits&(namesAgent|namesEndpoint|namesTopic) != 0 || source.Form == project.Workflow && holds("ai")
	case source.Language.Family == "python" && holds("llm"),
		has(namesAgent | spawns), has(sends | namesEndpoint),
		has(sends|namesModel|namesBody) && slices.ContainsFunc([]string{"role", "stream", "temperature", "maxtokens"}, holds):
		return true
	}
	index := s.libraries[source.Language.Family]
	return slices.ContainsFunc(index.distinct, source.MayHold) ||
		source.Traits&(namesTopic|namesLibrary|namesModel) != 0 && slices.ContainsFunc(index.common, source.MayHold)
}
