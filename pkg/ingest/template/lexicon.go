package template

// The cues are English. In other languages, frequency and layout decide alone.

func traitsOf(word string, first bool) feature {
	switch word {
	case "below", "following", "provided", "excerpt", "excerpts", "document", "documents", "passage", "passages", "context", "retrieved", "sources":
		return pointsAtData
	case "task", "job", "goal", "role":
		return directs
	}
	if first && opensInstruction(word) {
		return directs
	}
	return 0
}

func opensInstruction(word string) bool {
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
