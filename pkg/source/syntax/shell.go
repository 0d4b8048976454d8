package syntax

import "strings"

// Command is one simple command of a shell or PowerShell script. Its words have lost their
// quotes and keep their $variables. A here-document is one more word.
type Command struct {
	Words    []string
	Line     int
	Function string
	// Piped is the command whose output this one reads, or nil.
	Piped *Command
}

type shellReader struct {
	src      string
	at       int
	line     int
	escape   byte
	function string
	commands []*Command
	heredocs []heredocWait
}

type heredocWait struct {
	tag     string
	command *Command
}

// Commands splits a script into its commands, those inside $(…) included.
func Commands(script string, powerShell bool) []*Command {
	r := &shellReader{src: script, line: 1, escape: '\\'}
	if powerShell {
		r.escape = '`'
	}
	r.list(0, 0)
	return r.commands
}

func (r *shellReader) advance(n int) {
	n = min(n, len(r.src)-r.at)
	r.line += strings.Count(r.src[r.at:r.at+n], "\n")
	r.at += n
}

// until takes the text before a mark, and moves past the mark.
func (r *shellReader) until(mark string) string {
	text, _, _ := strings.Cut(r.src[r.at:], mark)
	r.advance(len(text) + len(mark))
	return text
}

// list reads commands up to the closing byte, or to the end when that is 0.
func (r *shellReader) list(closing byte, depth int) {
	command := &Command{}
	finish := func() {
		if len(command.Words) > 0 {
			r.commands, command = append(r.commands, command), &Command{}
		}
	}
	defer finish()
	for r.at < len(r.src) {
		rest := r.src[r.at:]
		switch c := rest[0]; {
		case c == closing && c != 0:
			r.advance(1)
			return
		case c == ' ' || c == '\t':
			r.advance(1)
		case c == r.escape && strings.HasPrefix(rest[1:], "\n"):
			r.advance(2)
		case c == '#':
			line, _, _ := strings.Cut(rest, "\n")
			r.advance(len(line))
		case strings.HasPrefix(rest, "<#"):
			r.until("#>")
		case strings.HasPrefix(rest, "<<") && !strings.HasPrefix(rest, "<<<"):
			r.advance(len(rest) - len(strings.TrimLeft(rest, "<-~ ")))
			r.heredocs = append(r.heredocs, heredocWait{r.word(closing, depth), command})
		case strings.HasPrefix(rest, "()") && len(command.Words) > 0:
			r.function, command.Words = command.Words[len(command.Words)-1], nil
			r.advance(2)
		case c == '|' && !strings.HasPrefix(rest, "||"):
			source := command
			finish()
			if source != command {
				command.Piped = source
			}
			r.advance(1)
		case strings.HasPrefix(rest, "||"):
			finish()
			r.advance(2)
		case c == ')' && len(command.Words) > 0 && r.escape != '`': // a pattern of a case
			command.Words = nil
			r.advance(1)
		case c == '(' && r.escape == '`' && depth < maxNesting && len(command.Words) > 0 && strings.IndexByte(command.Words[0], '-') > 0: // Verb-Noun (argument)
			start := r.at
			r.advance(1)
			r.list(')', depth+1)
			command.Words = append(command.Words, "$"+r.src[start:r.at])
		case strings.IndexByte("\n;&(){}", c) >= 0:
			if len(command.Words) == 2 && strings.EqualFold(command.Words[0], "function") {
				r.function = command.Words[1]
			} else if c == '}' && (r.at == 0 || r.src[r.at-1] == '\n') {
				r.function = ""
			}
			finish()
			if r.advance(1); c == '\n' {
				r.readHeredocs()
			}
		default:
			if len(command.Words) == 0 {
				command.Line, command.Function = r.line, r.function
			}
			command.Words = append(command.Words, r.word(closing, depth))
		}
	}
}

func (r *shellReader) readHeredocs() {
	for _, waiting := range r.heredocs {
		if waiting.tag == "" || digitAt(waiting.tag, 0) || waiting.command.Line == 0 {
			continue // a shift, or no command
		}
		end, after := heredocEnd(r.src, r.at, waiting.tag)
		if end < 0 {
			end, after = len(r.src), len(r.src)
		}
		waiting.command.Words = append(waiting.command.Words, r.src[r.at:end])
		r.advance(after - r.at)
	}
	r.heredocs = nil
}

func (r *shellReader) word(closing byte, depth int) string {
	var word strings.Builder
	quoted := false
	for start := r.at; r.at < len(r.src); {
		rest := r.src[r.at:]
		switch c := rest[0]; {
		case !quoted && r.at > start && (c == closing || strings.IndexByte(" \t\n;&|()", c) >= 0):
			return word.String()
		case c == r.escape && len(rest) > 1:
			word.WriteString(strings.TrimPrefix(rest[1:2], "\n"))
			r.advance(2)
		case !quoted && r.escape == '`' && (strings.HasPrefix(rest, "@\"\n") || strings.HasPrefix(rest, "@'\n")):
			r.advance(3)
			word.WriteString(r.until("\n" + rest[1:2] + "@"))
		case c == '"':
			quoted = !quoted
			r.advance(1)
		case c == '\'' && !quoted:
			r.advance(1)
			word.WriteString(r.until("'"))
		case strings.HasPrefix(rest, "${{"):
			word.WriteString(r.until("}}") + "}}")
		case depth < maxNesting && (strings.HasPrefix(rest, "$(") || c == '`' || !quoted && r.at > start && strings.HasPrefix(rest, "=(")):
			word.WriteString(r.substitution(depth))
		case depth < maxNesting && !quoted && r.escape == '`' && (strings.HasPrefix(rest, "@{") || strings.HasPrefix(rest, "@(")):
			word.WriteString(r.substitution(depth))
		default:
			word.WriteByte(c)
			r.advance(1)
		}
	}
	return word.String()
}

// substitution reads $(…), `…` or an array, and returns its source.
func (r *shellReader) substitution(depth int) string {
	start, commands := r.at, len(r.commands)
	if r.src[start] == '`' {
		r.advance(1)
		r.list('`', depth+1)
		return r.src[start:r.at]
	}
	r.advance(2)
	r.list(map[byte]byte{'(': ')', '{': '}'}[r.src[start+1]], depth+1)
	if r.src[start] != '$' { // an array holds words, not commands
		r.commands = r.commands[:commands]
	}
	return r.src[start:r.at]
}
