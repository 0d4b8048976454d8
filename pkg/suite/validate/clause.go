package validate

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"evals/pkg/base/yamldoc"
)

// A condition holds when a key has one of some values or, negated, when it has not.
type condition struct {
	key     string
	values  []string
	negated bool
}

func is(key string, values ...string) condition    { return condition{key, values, false} }
func isNot(key string, values ...string) condition { return condition{key, values, true} }

func (c condition) holds(record *yaml.Node) bool {
	value := yamldoc.Get(record, c.key)
	return (yamldoc.IsString(value) && slices.Contains(c.values, value.Value)) != c.negated
}

// A clause demands some fields of the records that meet its conditions.
type clause struct {
	when   []condition
	fields []field
}

func when(conditions ...condition) clause { return clause{when: conditions} }

func always(fields ...field) clause { return clause{fields: fields} }

func (c clause) then(fields ...field) clause { return clause{c.when, fields} }

// conditions reads " when kind is score", or is empty.
func (c clause) conditions() string {
	var out strings.Builder
	for i, condition := range c.when {
		joint, verb := " and", "is"
		if i == 0 {
			joint = " when"
		}
		if condition.negated {
			verb = "is not"
		}
		fmt.Fprintf(&out, "%s %s %s %s", joint, condition.key, verb, either(condition.values))
	}
	return out.String()
}

func (c clause) check(r reporter, record *yaml.Node) {
	if !slices.ContainsFunc(c.when, func(condition condition) bool { return !condition.holds(record) }) {
		c.checkFields(r, record, "", c.fields)
	}
}

func (c clause) checkFields(r reporter, parent *yaml.Node, prefix string, fields []field) {
	for i := range fields {
		field := &fields[i]
		switch value := yamldoc.Get(parent, field.key); {
		case value == nil && field.required:
			r.errorf(parent, "%s%s is missing; it must be %s%s", prefix, field.key, field.shape.wants, c.conditions())
		case field.required || !yamldoc.IsNull(value):
			c.checkValue(r, value, prefix+field.key, &field.shape)
		}
	}
}

func (c clause) checkValue(r reporter, value *yaml.Node, path string, want *shape) {
	if !want.accepts(value) {
		r.errorf(value, "%s must be %s%s, not %s", path, want.wants, c.conditions(), yamldoc.Describe(value))
		return
	}
	if want.items != nil {
		for i, item := range value.Content {
			c.checkValue(r, item, path+"["+strconv.Itoa(i)+"]", want.items)
		}
	}
	if want.fields != nil {
		c.checkFields(r, value, path+".", want.fields)
	}
}
