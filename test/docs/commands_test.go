package docs

import (
	"strings"
	"testing"

	"evals/pkg/cli"
)

func TestEveryCommandShownIsReal(t *testing.T) {
	for ending, snippets := range map[string]func(string) []snippet{
		".md": inMarkdown,
		".go": inGoStrings,
		".js": func(source string) []snippet { return matches(inMessage, source, false) },
	} {
		for file, text := range read(t, ending) {
			if err := check(snippets(text)); err != nil {
				t.Errorf("%s: %v", file, err)
			}
		}
	}
}

func TestEveryCommandHasASoundExample(t *testing.T) {
	var visit func(*cli.Command)
	visit = func(command *cli.Command) {
		if command.Example == "" {
			t.Errorf("%s has no example", command.Name)
		}
		if err := check(inScript(command.Example)); err != nil {
			t.Errorf("%s --help: %v", command.Name, err)
		}
		for _, sub := range command.Sub {
			visit(sub)
		}
	}
	visit(cli.Root())
}

// Each page is sound as it stands, and must be refused once the marked part is replaced.
func TestAMistakeIsCaughtWhereverItIsShown(t *testing.T) {
	for _, page := range []string{
		"Run `evals run {--json/--jsno}`.",
		"Run `evals run\n{--json/--jso}` across two lines.",
		"Run `evals {run/runn}`.",
		"Run `evals cases {list/lst}`.",
		"Run `evals run --sample {5/five}`.",
		"Run `evals viewer [DIR] [{-o/-x} FILE]`.",
		"Run `bin/validate {--partial/--judge}`.",
		"Run `pipeline_io {lock/unlock}`.",
		"Run `\"${CLAUDE_PLUGIN_ROOT}/bin/evals\" {status/state}`.",
		"Give `evals drift` the flag `{--accept/--approve}`.",
		"Type `/evals:{run/grade}`.",
		"Type `/evals:synthesize-graders {--force/--judge}`.",
		"Run `make {demo/demos}`.",
		"Run `go install ./cmd/{evals/eval}`.",
		"```sh\nevals run --kind{ deterministic/}\n```",
		"```sh\nevals status {# all/all}\n```",
		"```sh\nevals run \\\n  {--json/--jsno}\n```",
		"```sh\necho '[]' | evals pipeline_io {write-packs/write-pack}\n```",
		"```sh\nKEY=1 python3 mock/run.py evals run {--target/--driver} 'python3 x.py --own'\n```",
		"```sh\nevals record {--out/--to} t.jsonl -- npm test --own\n```",
		"```\n$ evals run {--json/--jsno}\n```",
		"```yaml\n- run: evals drift && evals run {--json/--jsno}\n```",
		"```yaml\n- name: Put evals on the PATH\n  run: |\n    evals run {--json/--jsno}\n```",
		"---\nallowed-tools: Bash(evals status), Bash(evals run {--json/--jsno})\n---",
		"---\nname: run\nargument-hint: \"[FILE] [{--judge/--pack} NAME]\"\n---",
	} {
		at := strings.LastIndex(page, "{")
		choice, after, _ := strings.Cut(page[at+1:], "}")
		right, wrong, _ := strings.Cut(choice, "/")
		if err := check(inMarkdown(page[:at] + right + after)); err != nil {
			t.Errorf("%q: the right form was refused: %v", page, err)
		}
		if check(inMarkdown(page[:at]+wrong+after)) == nil {
			t.Errorf("%q: the wrong form passed", page)
		}
	}
	if check(inGoStrings(`fmt.Errorf("no lock; run: evals validate --bundel %s", dir)`)) == nil {
		t.Error("a wrong flag in a message passed")
	}
}
