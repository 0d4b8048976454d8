package task

import (
	"slices"
	"testing"

	"evals/pkg/base/lists"
	"evals/pkg/base/redact"
)

func TestGoodsAreNotTakenForPeople(t *testing.T) {
	text := `items: {"name": "Walnut Bookcase"}, {"name": "Garden Hose"}, signed by Imke Tavares and Noor Haddad, cc Bo Lindqvist.
I sent back my garden hose. Refunded the "Walnut Bookcase" from that order, to the Imke Tavares account.
Hello Noor Haddad! Are you the Noor Haddad from Leeds?`
	got := lists.Unique(lists.Map(possiblePeople(text), func(m redact.Match) string { return m.Value }))
	if want := []string{"Imke Tavares", "Noor Haddad", "Bo Lindqvist"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
