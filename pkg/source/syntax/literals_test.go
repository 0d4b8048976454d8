package syntax

import "testing"

func TestAPatternNamesItsSlots(t *testing.T) {
	const source = "const prompt = `${IDENTITY} Answer in ${user.settings.language}, in ${2 * n} words.`"
	literals := Parse("a.ts", LanguageOf("a.ts"), source).Literals()
	if want := "{IDENTITY} Answer in {language}, in {value} words."; len(literals) != 1 || literals[0].Pattern != want {
		t.Errorf("got %+v, want %q", literals, want)
	}
}

func TestAPatternKeepsOptionalParagraphs(t *testing.T) {
	const source = "const prompt = `Fix ${files.join(', ')}.${tests.length ? ` Follow these tests: <tests>${tests}</tests>` : ''}`"
	literals := Parse("a.ts", LanguageOf("a.ts"), source).Literals()
	if want := "Fix {files}.{tests} Follow these tests: <tests>{tests}</tests>"; len(literals) != 1 || literals[0].Pattern != want {
		t.Errorf("got %+v, want %q", literals, want)
	}
}
