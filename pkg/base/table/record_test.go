package table_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"evals/pkg/base/table"
)

func read(text string) string {
	var got []string
	for r, err := range table.Records(strings.NewReader(text), []string{"row_id", "output"}, "output") {
		if err != nil {
			return strings.Join(append(got, err.Error()), "|")
		}
		got = append(got, fmt.Sprint(r.Line, ":", r.Get("row_id").Text(), "=", r.Get("output").Text()))
	}
	return strings.Join(got, "|")
}

func TestRead(t *testing.T) {
	for text, want := range map[string]string{
		"":   "",
		"[]": "",
		"\uFEFF{\"rowId\": 7, \"output\": \"a\"}\r\n\r\n{\"output\": {\"b\": 1}}": `1:7=a|3:={"b":1}`,
		"[\n {\"output\": \"a\"},\n {\n\"output\": \"b\"}\n]":                     "2:=a|3:=b",
		"[draft] rows\nRow ID;Output\n1;\"a\nb\"\n\n2;c\n":                        "3:1=a\nb|6:2=c",
		"{\"output\": \"a\"}\n7\n":                                                "1:=a|line 2: not a JSON object",
		"{\"output\": \"a\"}\n{\"output\": ":                                      "1:=a|line 2: not valid JSON: unexpected EOF",
		"[{\"output\": \"a\"}":                                                    "1:=a|line 1: not valid JSON: unexpected EOF",
		"{\"output\": \"a\", \"output\": \"b\"}":                                  "line 1: not valid JSON: duplicate object member name",
	} {
		if got := read(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
	long := strings.Repeat("{\"output\": \""+strings.Repeat("x", 999)+"\"}\n", 500) + "oops"
	if got := read(long); !strings.Contains(got, "|500:=x") || !strings.Contains(got, "|line 501: not valid JSON") {
		t.Errorf("lines are miscounted across buffers: %s", got[len(got)-80:])
	}
}

func TestACutRowLacksItsLastFields(t *testing.T) {
	var present []bool
	for r, err := range table.Records(strings.NewReader("id,output\n1,a\n2\n3,\n"), []string{"output"}, "output") {
		if err != nil {
			t.Fatal(err)
		}
		present = append(present, r.Get("output") != nil)
	}
	if want := []bool{true, false, true}; !slices.Equal(present, want) {
		t.Errorf("rows with an output: got %v, want %v", present, want)
	}
}

func FuzzRead(f *testing.F) {
	f.Add("[{\"output\": \"a\"},\n{\"row_id\": 1}]")
	f.Add("row_id;output\n1;\"a\"\n")
	f.Fuzz(func(t *testing.T, text string) {
		table.Names([]byte(text), "output")
		last := 1
		for r, err := range table.Records(strings.NewReader(text), []string{"output"}, "output") {
			if err == nil && r.Line < last {
				t.Fatalf("line %d follows line %d", r.Line, last)
			} else if err == nil {
				last = r.Line
			}
		}
	})
}
