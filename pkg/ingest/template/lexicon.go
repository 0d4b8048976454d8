package template

import "strings"

// The cues are English. In other languages, frequency and layout decide alone.

func traitsOf(word string) feature {
	switch word {
	case "below", "following", "provided", "excerpt", "excerpts", "document", "documents", "passage", "passages", "context", "retrieved", "sources":
		return pointsAtData
	case "task", "job", "goal", "role":
		return directs
	}
	return 0
}

// opensInstruction judges a sentence by its first word, in lower case, and the text after that.
func opensInstruction(word, rest string) bool {
	switch word {
	case "you", "you're", "your", "please", "always", "never", "only", "do", "don't", "be", "act", "given", "task", "now",
		"analyse", "analyze", "answer", "ask", "assess", "assign", "assist", "avoid", "build", "calculate", "categorise", "categorize",
		"check", "choose", "cite", "classify", "compare", "compose", "condense", "convert", "correct", "create", "critique", "decide",
		"describe", "detect", "determine", "draft", "edit", "ensure", "estimate", "evaluate", "explain", "extract", "find", "fix", "flag",
		"focus", "follow", "format", "generate", "give", "grade", "greet", "handle", "help", "identify", "include", "judge", "keep", "label",
		"list", "look", "make", "moderate", "offer", "output", "parse", "pick", "plan", "predict", "prepare", "produce", "proofread",
		"propose", "provide", "pull", "rank", "rate", "read", "recommend", "rephrase", "reply", "respond", "return", "review", "rewrite",
		"route", "say", "score", "search", "select", "sort", "speak", "suggest", "summarise", "summarize", "tag", "tell", "think",
		"translate", "triage", "turn", "use", "validate", "verify", "write":
		return true
	case "in", "on", "at", "for", "if", "when", "where", "as", "by", "with", "without", "from", "to", "of", "after", "before", "all", "both",
		"and", "but", "or", "so", "then", "once", "while", "within", "since", "because", "until", "under", "over", "about", "not", "half",
		"although", "though", "despite", "like", "unlike", "between", "among", "through", "per", "today", "also", "even", "such", "what", "can":
		return false
	}
	// Any other verb shows by the object after it: "Escalate the case".
	switch next, _, _ := strings.Cut(rest, " "); next {
	case "the", "a", "an", "each", "every", "any", "all", "this", "these":
		return !strings.HasSuffix(word, "ing") && !strings.HasSuffix(word, "ed") && !strings.HasSuffix(word, "ly") &&
			(!strings.HasSuffix(word, "s") || strings.HasSuffix(word, "ss"))
	}
	return false
}

// continuesValue reports whether a word goes on with the name or the time before it.
func continuesValue(word string) bool {
	switch word {
	case "am", "pm", "at", "van", "von", "der", "den", "de", "del", "da", "di", "du", "la", "le", "al", "el", "bin", "ibn", "dos":
		return true
	}
	return false
}

// namesData reports whether a word of a tag or a heading says that data follows.
func namesData(word string) bool {
	switch word {
	case "context", "document", "documents", "doc", "docs", "passage", "passages", "excerpt", "excerpts", "source", "sources",
		"snippet", "snippets", "chunk", "chunks", "article", "articles", "retrieved", "results", "knowledge", "reference", "references",
		"history", "transcript", "memory", "memories", "profile", "data", "env", "environment":
		return true
	}
	return false
}

// namesInstructions reports whether a word of a heading says that the data has ended.
func namesInstructions(word string) bool {
	switch word {
	case "instructions", "instruction", "rules", "task", "guidelines", "format", "output", "role", "goal", "constraints", "style":
		return true
	}
	return false
}

func isCalendarWord(word string) bool {
	switch word {
	case "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday", "mon", "tue", "wed", "thu", "fri", "sat", "sun",
		"january", "february", "march", "april", "june", "july", "august", "september", "october", "november", "december",
		"jan", "feb", "mar", "apr", "jun", "jul", "aug", "sep", "oct", "nov", "dec":
		return true
	}
	return false
}

func isHonorific(word string) bool {
	return word == "mr" || word == "mrs" || word == "ms" || word == "dr" || word == "prof"
}
