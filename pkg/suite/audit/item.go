package audit

import (
	"fmt"

	"github.com/go-json-experiment/json"
)

// Item is one thing that the audit found. Which of the further fields are set depends on Kind.
type Item struct {
	Kind   string
	Target string // empty when the item concerns the whole bundle

	Have, Need        int
	HighBC, HighTotal int
	Sites             []string
	Invariant         string
	PackID            string

	// Excused says that the target's coverage_note accounts for the item, which makes it a warning.
	Excused bool
}

// Field is a key and its value: nil, a string, an int, a bool or a list of strings.
type Field struct {
	Key   string
	Value any
}

// Fields returns the target and what else the item's kind carries, in the order in which they are shown.
func (i Item) Fields() []Field {
	fields := []Field{{"target", i.Target}}
	switch i.Kind {
	case LayerAUndercoverage, LayerBUndercoverage, LayerCUndercoverage, ChainUndercoverage:
		fields = append(fields, Field{"have", i.Have}, Field{"need", i.Need})
	case SeveritySkew:
		fields = []Field{{"target", nil}, {"high_bc", i.HighBC}, {"high_total", i.HighTotal}}
	case GenericFailure:
		fields = append(fields, Field{"sites", i.Sites})
	case InvariantGap:
		fields = append(fields, Field{"invariant", i.Invariant})
	case UnresolvedPack:
		fields = append(fields, Field{"pack_id", i.PackID})
	}
	if i.Excused {
		fields = append(fields, Field{"excused", true})
	}
	return fields
}

// MarshalJSON writes the kind and then the Fields.
func (i Item) MarshalJSON() ([]byte, error) {
	out := fmt.Appendf(nil, `{"kind":%q`, i.Kind)
	for _, field := range i.Fields() {
		value, err := json.Marshal(field.Value)
		if err != nil {
			return nil, err
		}
		out = fmt.Appendf(out, ",%q:%s", field.Key, value)
	}
	return append(out, '}'), nil
}
