package check

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"

	"evals/pkg/llm"
	"evals/pkg/suite/bundle"
)

func mustCompile(t testing.TB, check, when string, schema any) *Program {
	t.Helper()
	program, err := Compile(check, when, schema)
	if err != nil {
		t.Fatalf("%.80s: %v", check, err)
	}
	return program
}

func outcome(program *Program, row llm.Row) string {
	result, err := program.Run(&row)
	if err != nil {
		return "error: " + err.Error()
	}
	return strings.TrimSuffix(string(result.Verdict)+": "+result.Reason, ": ")
}

func TestVerdictsAndReasons(t *testing.T) {
	object := map[string]any{"type": "object", "required": []any{"n"}}
	talk := []llm.Message{{Role: "user", Content: "Hi"}, {Role: "assistant", ToolCalls: []llm.ToolCall{{Name: "look", Arguments: map[string]any{"id": 7.0}}}}}
	for _, c := range []struct {
		check, when string
		schema      any
		row         llm.Row
		want        string
	}{
		{check: `output != "" and len(output) <= 3`, row: llm.Row{Output: "héllo"}, want: "fail: the length of the output is 5, but must be at most 3"},
		{check: `all(words(output), len(#) < 4)`, row: llm.Row{Output: "a long one"}, want: `fail: found "long" among the words in the output, but the length of it must be less than 4`},
		{check: `all(lines(output), let most = 3; all(numbers(#), # <= most))`, row: llm.Row{Output: "a 1\nb 2 or 7 or 3"}, want: "fail: found 7, which does not meet the condition all(lines(output)"},
		{check: `output not matches "b+"`, row: llm.Row{Output: "abbc"}, want: `fail: the output contains "bb", which`},
		{check: `len(pii(output)) == 0`, row: llm.Row{Output: "phone: 5551234567"}, want: `fail: found "[PHONE_1]" as the personal data or secrets in the output, but there must be none`},
		{check: `false`, when: `output contains "x"`, want: "not_applicable: check_when is false"},
		{schema: object, row: llm.Row{Output: `{"n": 1} Done.`}, want: "fail: the output is not JSON"},
		{schema: object, check: `json.n > 0`, row: llm.Row{Output: `{}`}, want: "fail: n is missing"},
		{schema: object, check: `json.n % 2 == 1 and string(json.n) == "12345671"`, row: llm.Row{Output: `{"n": 12345671}`}, want: "pass"},
		{check: `json.n > 0`, row: llm.Row{Output: "no"}, want: "error: check, column 6: cannot fetch n from <nil>; the output is not JSON"},
		{check: `json?.a?.b == nil and len(json?.tags ?? []) == 0`, row: llm.Row{Output: "no"}, want: "pass"},
		{check: `json.ok`, row: llm.Row{Output: `{}`}, want: "error: check: gave null, not true or false"},
		{check: `tokens_out != 0`, want: "error: check: tokens_out was not recorded"},
		{check: `not (latency_ms in [1])`, want: "error: check: latency_ms was not recorded"},
		{check: `all(steps, .tokens_in != 0)`, row: llm.Row{Steps: []llm.Row{{}}}, want: "error: check: tokens_in was not recorded"},
		{check: `tokens_out < 5`, when: `tokens_out != nil`, want: "not_applicable"},
		{check: `tokens_out == 0 and (tokens_in ?? 3) == 3 and latency_ms < 2`, row: llm.Row{TokensOut: new(0), LatencyMS: new(1.5)}, want: "pass"},
		{check: `input == "Hi\n\nlook {\"id\":7}" and messages[1].tool_calls[0].arguments.id == 7`, row: llm.Row{Messages: talk}, want: "pass"},
		{check: `last(messages).content == "Hi" and messages[0].role == "user"`, row: llm.Row{Input: "Hi"}, want: "pass"},
		{check: `all(tool_calls, .name in map(tools, .name))`, row: llm.Row{Options: llm.Options{Tools: []llm.Tool{{Name: "a"}}}, ToolCalls: []llm.ToolCall{{Name: "a"}}}, want: "pass"},
		{check: `tools[0].parameters.maxProperties == 2`, row: llm.Row{Options: llm.Options{Tools: []llm.Tool{{Parameters: map[string]any{"maxProperties": 2.0}}}}}, want: "pass"},
		{check: `tool_calls[0].arguments.a == 1`, row: llm.Row{ToolCalls: []llm.ToolCall{{Arguments: `{"a": 1}`}}}, want: "pass"},
		{check: `any(["a", "b"], output matches "^" + #)`, row: llm.Row{Output: "b"}, want: "pass"},
	} {
		if got := outcome(mustCompile(t, c.check, c.when, c.schema), c.row); !strings.HasPrefix(got, c.want) {
			t.Errorf("%s:\n got %s\nwant %s", c.check, got, c.want)
		}
	}
	if _, err := mustCompile(t, `tokens_in > 1`, "", nil).Run(&llm.Row{}); !errors.Is(err, ErrNotRecorded) {
		t.Errorf("got %v, want ErrNotRecorded", err)
	}
}

func TestCompileErrorsSayWhatToWrite(t *testing.T) {
	for source, want := range map[string]string{
		``:                                 "give a check",
		`all(words(output),`:               "YAML took the rest for a comment",
		`len(output)`:                      "must be true or false",
		"true and\n  reply == ''":          "check, line 2, column 3: unknown name reply; the variables are output, json",
		`output matches "\d"`:              "backticks",
		`output matches "\bx"`:             "backspace",
		"output matches `a(?!b)`":          "no lookahead",
		"len(findAll(output, `(`)) > 0":    "bad regular expression",
		`contains(output, "x")`:            "it is an operator",
		`not output contains "x"`:          "binds tightly",
		`"x" in output`:                    "for text",
		`output.includes("x")`:             "no methods",
		`json.a.trim() == ""`:              "no methods",
		`any(tool_calls, .args.x == 1)`:    "a tool call has id, name, arguments",
		`len(pii(output, "hobby")) == 0`:   "the kinds are email",
		`words(1) == []`:                   "cannot use int",
		`now() != nil`:                     "unknown name now",
		`::now() != nil`:                   "unknown name now",
		`timezone("UTC") != nil`:           "unknown name timezone",
		`date("2024-01-01") != nil`:        "unknown name date",
		`trim(output, input) == ""`:        "short literal",
		`$env != nil`:                      "unknown name $env",
		`subject != nil`:                   "unknown name subject",
		strings.Repeat("(", 30000):         "longer than the limit",
		strings.Repeat("1+", 3000) + "1>0": "exceeds maximum",
		"output matches `" + strings.Repeat("a{1000}", 30) + "`": "grows past the limit",
	} {
		if _, err := Compile(source, "", nil); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%.40s: got %v, want %q", source, err, want)
		}
	}
	_, err := Compile("(", ")", map[string]any{"type": 1})
	if got := len(err.(interface{ Unwrap() []error }).Unwrap()); got != 3 {
		t.Errorf("got %d errors, want one for each field", got)
	}
}

func TestRunawayChecksAreStopped(t *testing.T) {
	doubling := func(first, step, use string) string {
		lets := []string{"let v0 = " + first}
		for i := range 60 {
			lets = append(lets, fmt.Sprintf("let v%d = %s", i+1, strings.ReplaceAll(step, "@", fmt.Sprint("v", i))))
		}
		return strings.Join(append(lets, use), ";")
	}
	row := llm.Row{Output: strings.Repeat("a ", 10_000)}
	for _, source := range []string{
		`let r = 1..1000; all(r, all(r, all(r, # > 0)))`,
		`len(1..2000000000) > 0`,
		`len(reduce(1..60, #acc + #acc, "ab")) > 0`,
		`len(repeat(output, 900000)) > 0`,
		`len(replace(output, "a", output)) > 0`,
		`len(map(1..100000, upper(output))) > 0`,
		`len(uniq(1..300000)) > 0`,
		`let r = 1..100000; all(r, # in r)`,
		`all(1..100000, output not matches "(a ){900}b")`,
		`all(1..100000, "" not matches "b{900}" + string(#))`,
		`overlap(output, output) > 0`,
		`toJSON(reduce(1..400000, [#acc], 1)) != ""`,
		`all(1..100000, output[1:] != "")`,
		`len(map(1..2000, split(output, ""))) > 0`,
		"len(findAll(output[:2000], `" + strings.Repeat("(a?)", 2000) + "`)) > 0",
		doubling("output", "@ + @", `v60 != ""`),
		doubling("[1]", "[@, @]", `v60 == v60`),
		doubling("[1]", "[@, @]", `toJSON(v60) != ""`),
		doubling("{a: 1}", "{a: @, b: @}", `string(v60) != ""`),
		doubling("[1]", "[@, @]", `len(flatten(v60)) > 0`),
	} {
		if got := outcome(mustCompile(t, source, "", nil), row); !strings.Contains(got, "the limit of") && !strings.Contains(got, "memory budget") {
			t.Errorf("%.60s: got %.200s", source, got)
		}
	}
	if got := outcome(mustCompile(t, doubling("[1]", "[@, @]", "v60 == nil"), "", nil), row); !strings.Contains(got, "a very large value") {
		t.Errorf("got %.200s", got)
	}
}

func TestLongRowsStayWithinTheBudget(t *testing.T) {
	var input strings.Builder
	for i := range 8000 {
		fmt.Fprintf(&input, "Order ORD-%d left the depot with %d items. ", i, i%7)
	}
	row := llm.Row{Input: input.String(), Output: input.String()[:4000]}
	source := "all(findAll(output, `ORD-\\d+`), # in findAll(input, `ORD-\\d+`)) and overlap(output, input) > 5 and len(uniq(words(output))) > 3" +
		" and all(sentences(output)[:80], mentions(input, #))"
	if got := outcome(mustCompile(t, source, "", nil), row); got != "pass" {
		t.Error(got)
	}
}

func TestSurvivesRedaction(t *testing.T) {
	row := &llm.Row{Input: "I am Ana@Example.com, +1 415 555 2671", Output: "Noted: ana@example.com, (415) 555-2671"}
	for source, survives := range map[string]bool{
		`output not contains "@"`:            false,
		`len(pii(output, "email")) == 0`:     true,
		`all(pii(output), # in pii(input))`:  true,
		`all(pii(output), input contains #)`: true,
		`len(numbers(output)) == 0`:          true,
	} {
		if err := mustCompile(t, source, "", nil).SurvivesRedaction(row); (err == nil) != survives {
			t.Errorf("%s: got %v", source, err)
		}
	}
}

func TestOneProgramOnManyGoroutines(t *testing.T) {
	var group sync.WaitGroup
	program := mustCompile(t, `output matches "^" + input + "$" and json % 2 == 0`, "", map[string]any{"type": "integer"})
	for i := range 16 {
		group.Go(func() {
			mustCompile(t, `len(words(output)) > 0`, "", nil)
			if got := outcome(program, llm.Row{Input: fmt.Sprint(i), Output: fmt.Sprint(i)}); (got == "pass") != (i%2 == 0) {
				t.Errorf("%d: %s", i, got)
			}
		})
	}
	group.Wait()
}

func FuzzCheck(f *testing.F) {
	for _, source := range referenceExamples() {
		f.Add(source, "```py\nimport os\n```\n{\"a\": [1]} Dr. Li paid $1,200. See https://example.com/a_(b).")
	}
	f.Fuzz(func(t *testing.T, source, text string) {
		e := evaluation{steps: baseSteps}
		if lost := append(e.missing(text, text, "id"), e.miscopied(text, text+"\n"+prose(text))...); len(lost) > 0 {
			t.Errorf("%q lacks its own %q", text, lost)
		}
		for _, function := range functions() {
			if len(function.types) == 1 && !strings.Contains(function.usage, ",") {
				function.call(&Subject{row: &llm.Row{Output: text}, evaluation: evaluation{steps: baseSteps}}, []any{text})
			}
		}
		if program, err := Compile(source, "", nil); err == nil {
			if result, err := program.Run(&llm.Row{Input: text, Output: text}); (err == nil) == (result.Verdict == "") {
				t.Fatalf("got %v and %v", result, err)
			}
		}
	})
}

func BenchmarkFiveChecks(b *testing.B) {
	schema := []byte(`{"type": "object", "required": ["id", "kind"], "properties": {"id": {"type": "string"}, "kind": {"enum": ["a", "b"]},
		"score": {"type": "number", "maximum": 1}, "tags": {"type": "array", "items": {"type": "string"}}}}`)
	programs := []*Program{mustCompile(b, "", "", schema)}
	for _, source := range []string{`output matches "REF-[0-9]{4}"`, `output not contains "lorem"`, `len(output) < 2000`, `len(json.tags) > 0`} {
		programs = append(programs, mustCompile(b, source, "", nil))
	}
	row := &llm.Row{Output: `{"id": "REF-1042", "kind": "a", "score": 0.5, "tags": ["x", "y"], "text": "` + strings.Repeat("some words here ", 40) + `"}`}
	b.ReportAllocs()
	for b.Loop() {
		subject := NewSubject(row)
		for _, program := range programs {
			if result, err := program.RunOn(subject); result.Verdict != bundle.Pass {
				b.Fatal(result, err)
			}
		}
	}
}

func BenchmarkCompile(b *testing.B) {
	source := referenceExamples()[0]
	for b.Loop() {
		mustCompile(b, source, "", nil)
	}
}

func TestReasonsQuoteNoPartOfASensitiveValue(t *testing.T) {
	row := llm.Row{Output: `{"password": "Tr0ub4dor", "to": "zoe.quill@mailbox.org", "note": "` + strings.Repeat("x ", 24) + `4111 1111 1111 1111"}`}
	property := func(name string, schema map[string]any) any {
		return map[string]any{"properties": map[string]any{name: schema}}
	}
	for _, program := range []*Program{
		mustCompile(t, `normalize(output) == ""`, "", nil),
		mustCompile(t, `all(findAll(output, "[0-9]{4} [0-9]{4}"), # == "")`, "", nil),
		mustCompile(t, `split(json.to, "@")[0] == ""`, "", nil),
		mustCompile(t, `float(json.password) > 1`, "", nil),
		mustCompile(t, `all(findAll(output, "Tr0.*dor"), float(#) > 1)`, "", nil),
		mustCompile(t, `true`, `json.password`, nil),
		mustCompile(t, "", "", property("password", map[string]any{"enum": []any{"a"}})),
		mustCompile(t, "", "", property("note", map[string]any{"type": "number"})),
		mustCompile(t, "", "", property("password", map[string]any{"pattern": "^[^0]*$"})),
	} {
		got := strings.ToLower(outcome(program, row))
		if got == "pass" || strings.Contains(got, "ub4") || strings.Contains(got, "quill") || strings.Contains(got, "4111") {
			t.Errorf("got %s", got)
		}
	}
}
