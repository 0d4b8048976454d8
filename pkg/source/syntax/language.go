// Package syntax reads source code just well enough to follow values through it.
//
// One lexer and one outliner serve every language, steered by the table in this file. They
// accept any text: what they do not understand yields no function or binding, never an error.
package syntax

import (
	"path"
	"slices"
	"strings"
)

// Language says how one language is written.
type Language struct {
	Name       string
	extensions []string

	lineComments []string
	blockComment [2]string
	quotes       []quote // the first whose opening matches is used
	prefixes     bool    // letters before a quote make it raw (r) or a template (f)
	regexps      bool    // a slash may open a regular expression
	heredoc      string
	sigil        byte              // starts a variable, and is no part of its name
	nameBytes    string            // allowed in names, beside letters, digits and "_"
	spellings    map[string]string // operators that are written differently here

	indented     bool     // a block ends where its indentation does
	semicolons   bool     // a line end does not end a statement
	funcWords    []string // introduce a function
	bareMethods  bool     // a name, parameters and a block make a function
	typeFirst    bool     // "String name", not "name: String"
	lastIsResult bool     // a function returns its last expression
	bareCalls    bool     // arguments need no parentheses
	imports      func(f *File, at int)

	// ArrowKeys says that "=>" follows a key, and does not start a lambda.
	ArrowKeys bool
	// ImplicitSelf says that a bare name may be a member of the enclosing class.
	ImplicitSelf bool
	// SharedNames says that other files' definitions can be used without importing each one.
	SharedNames bool
	// Family is shared by languages that can call each other.
	Family string
}

// quote is one way to write a string.
type quote struct {
	open, close string
	slot        string // opens an embedded expression, which "}" closes
	dollar      bool   // $name is a slot too
	raw         bool
	multiline   bool
	char        bool // holds one character; anything longer is not a string
	command     bool // is run by a shell
}

var (
	slashes = []string{"//"}
	stars   = [2]string{"/*", "*/"}
	double  = quote{open: `"`, close: `"`}
	single  = quote{open: "'", close: "'"}
	char    = quote{open: "'", close: "'", char: true}
)

var languages = []*Language{
	{
		Name: "Python", Family: "python", extensions: []string{".py", ".pyw", ".ipynb"},
		lineComments: []string{"#"}, prefixes: true,
		quotes:   []quote{{open: `"""`, close: `"""`, multiline: true}, {open: "'''", close: "'''", multiline: true}, double, single},
		indented: true, funcWords: []string{"def"}, imports: pythonImport,
	},
	{
		Name: "JavaScript", Family: "js",
		extensions:   []string{".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts", ".vue", ".svelte", ".astro", ".gs"},
		lineComments: slashes, blockComment: stars, regexps: true, nameBytes: "$#",
		quotes:    []quote{double, single, {open: "`", close: "`", slot: "${", multiline: true}},
		funcWords: []string{"function"}, bareMethods: true, imports: scriptImport,
	},
	{
		Name: "Go", Family: "go", extensions: []string{".go"},
		lineComments: slashes, blockComment: stars,
		quotes:    []quote{double, char, {open: "`", close: "`", raw: true, multiline: true}},
		funcWords: []string{"func"}, imports: goImport, SharedNames: true,
	},
	{
		Name: "Java", Family: "jvm", extensions: []string{".java"},
		lineComments: slashes, blockComment: stars,
		quotes:     []quote{{open: `"""`, close: `"""`, multiline: true}, double, char},
		semicolons: true, bareMethods: true, typeFirst: true, imports: pathImport("import"), ImplicitSelf: true, SharedNames: true,
	},
	{
		Name: "Kotlin", Family: "jvm", extensions: []string{".kt", ".kts"},
		lineComments: slashes, blockComment: stars,
		quotes: []quote{
			{open: `"""`, close: `"""`, slot: "${", dollar: true, raw: true, multiline: true},
			{open: `"`, close: `"`, slot: "${", dollar: true}, char,
		},
		funcWords: []string{"fun"}, imports: pathImport("import"), ImplicitSelf: true, SharedNames: true,
	},
	{
		Name: "Ruby", Family: "ruby", extensions: []string{".rb", ".rake"},
		lineComments: []string{"#"}, blockComment: [2]string{"=begin", "\n=end"}, regexps: true, heredoc: "<<", nameBytes: "@",
		quotes: []quote{
			{open: `"`, close: `"`, slot: "#{", multiline: true}, {open: "'", close: "'", multiline: true},
			{open: "`", close: "`", slot: "#{", command: true},
			{open: "%Q(", close: ")", slot: "#{", multiline: true}, {open: "%q(", close: ")", multiline: true},
			{open: "%Q{", close: "}", slot: "#{", multiline: true}, {open: "%q{", close: "}", multiline: true},
			{open: "%r{", close: "}", multiline: true}, {open: "%w[", close: "]", multiline: true},
		},
		spellings: map[string]string{"&.": "."},
		indented:  true, funcWords: []string{"def"}, lastIsResult: true, bareCalls: true,
		ArrowKeys: true, ImplicitSelf: true, SharedNames: true,
	},
	{
		Name: "C#", Family: "dotnet", extensions: []string{".cs", ".csx"},
		lineComments: []string{"//", "#"}, blockComment: stars,
		quotes: []quote{
			{open: `$$"""`, close: `"""`, slot: "{{", raw: true, multiline: true},
			{open: `$"""`, close: `"""`, slot: "{", raw: true, multiline: true},
			{open: `"""`, close: `"""`, raw: true, multiline: true},
			{open: `$@"`, close: `"`, slot: "{", raw: true, multiline: true},
			{open: `@$"`, close: `"`, slot: "{", raw: true, multiline: true},
			{open: `@"`, close: `"`, raw: true, multiline: true},
			{open: `$"`, close: `"`, slot: "{"}, double, char,
		},
		semicolons: true, bareMethods: true, typeFirst: true, imports: pathImport("using"), ImplicitSelf: true, SharedNames: true,
	},
	{
		Name: "PHP", Family: "php", extensions: []string{".php"},
		lineComments: []string{"//", "#"}, blockComment: stars, heredoc: "<<<", sigil: '$',
		quotes:     []quote{{open: `"`, close: `"`, slot: "{$", dollar: true, multiline: true}, {open: "'", close: "'", multiline: true}},
		spellings:  map[string]string{"->": ".", "?->": ".", `\`: ".", ".": "+", ".=": "+="},
		semicolons: true, funcWords: []string{"function"}, typeFirst: true, imports: pathImport("use"), ArrowKeys: true, SharedNames: true,
	},
	{
		Name: "Rust", Family: "rust", extensions: []string{".rs"},
		lineComments: slashes, blockComment: stars,
		quotes: []quote{
			{open: `r###"`, close: `"###`, raw: true, multiline: true}, {open: `r##"`, close: `"##`, raw: true, multiline: true},
			{open: `r#"`, close: `"#`, raw: true, multiline: true}, {open: `r"`, close: `"`, raw: true, multiline: true},
			{open: `"`, close: `"`, multiline: true}, char,
		},
		semicolons: true, funcWords: []string{"fn"}, lastIsResult: true, imports: pathImport("use"), SharedNames: true,
	},
}

// IsRust reports whether "?" and "=>" mean what they do in Rust: they start no choice and no lambda.
func (l *Language) IsRust() bool { return l.Family == "rust" }

// LanguageOf returns the language of a file, or nil if this package cannot outline it.
func LanguageOf(file string) *Language {
	extension := strings.ToLower(path.Ext(file))
	for _, language := range languages {
		if slices.Contains(language.extensions, extension) {
			return language
		}
	}
	return nil
}
