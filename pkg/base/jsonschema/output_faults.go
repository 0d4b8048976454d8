package jsonschema

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	library "github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
)

// violations turns the library's tree of errors about value into a list, in the order of the paths. It is never empty.
func violations(tree *library.ValidationError, value any) []*Violation {
	found := collect(nil, tree, value)
	slices.SortStableFunc(found, func(a, b *Violation) int {
		return cmp.Or(slices.Compare(a.Path, b.Path), cmp.Compare(a.keyword, b.keyword), cmp.Compare(as[string](a.got), as[string](b.got)))
	})
	return found
}

func collect(found []*Violation, e *library.ValidationError, value any) []*Violation {
	v := &Violation{Path: e.InstanceLocation, got: follow(value, e.InstanceLocation)}
	if path := e.ErrorKind.KeywordPath(); len(path) > 0 {
		v.keyword = path[0]
	}
	onKey := func(keyword string, keys []string) {
		v.keyword, v.Path = keyword, append(slices.Clip(v.Path), slices.Min(keys))
	}
	switch fault := e.ErrorKind.(type) {
	case *kind.Schema, *kind.Group, *kind.Reference, *kind.AllOf:
		for _, cause := range e.Causes {
			found = collect(found, cause, value)
		}
		return found
	case *kind.AnyOf, *kind.OneOf:
		if len(e.Causes) > 0 {
			return append(found, closest(e, value)...)
		}
	case *kind.Required:
		onKey("required", fault.Missing)
	case *kind.Dependency:
		onKey("required", fault.Missing)
	case *kind.DependentRequired:
		onKey("required", fault.Missing)
	case *kind.AdditionalProperties:
		onKey(v.keyword, fault.Properties)
	case *kind.PropertyNames: // the library goes on to overwrite this one's path
		v.Path, v.got = nil, fault.Property
	case *kind.FalseSchema:
		v.keyword = "false"
	case *kind.Not:
		v.keyword = "not"
	case *kind.AdditionalItems:
		v.keyword, v.want = "maxItems", len(as[[]any](v.got))-fault.Count
	case *kind.Contains:
		v.keyword, v.want = "minContains", 1
	case *kind.UniqueItems:
		v.want = fmt.Sprintf("[%d] and [%d]", fault.Duplicates[0], fault.Duplicates[1])
	case *kind.Const:
		v.want = []any{fault.Want}
	case *kind.Format:
		v.want, v.cause = fault.Want, fault.Err
	default: // all the others that want something call it Want
		if want := reflect.ValueOf(fault).Elem().FieldByName("Want"); want.IsValid() {
			v.want = want.Interface()
		}
	}
	return append(found, v)
}

// closest explains a value that fits no alternative by the one that it was most likely meant to be:
// of its type, with its tag (a const or an enum in a property), and with the fewest faults.
func closest(e *library.ValidationError, value any) (best []*Violation) {
	const maxListed = 50
	var wrongKind *Violation
	depth := len(e.InstanceLocation)
	for _, alternative := range e.Causes {
		faults := violations(alternative, value)
		at := slices.IndexFunc(faults, func(v *Violation) bool {
			return v.keyword == "type" && len(v.Path) == depth || v.keyword == "const" && len(v.Path) <= depth+1 ||
				v.keyword == "enum" && (len(v.Path) == depth || len(v.Path) == depth+1 && len(as[[]any](v.want)) == 1)
		})
		if at < 0 {
			if best == nil || len(faults) < len(best) {
				best = faults
			}
			continue
		}
		switch v := faults[at]; {
		case wrongKind == nil || wrongKind.keyword == "type" && v.keyword != "type":
			wrongKind = v
		case wrongKind.keyword == "type":
			types := slices.Concat(as[[]string](wrongKind.want), as[[]string](v.want))
			slices.Sort(types)
			wrongKind.want = slices.Compact(types)
		case v.keyword != "type" && slices.Equal(v.Path, wrongKind.Path) && len(as[[]any](wrongKind.want))+len(as[[]any](v.want)) <= maxListed:
			wrongKind.keyword, wrongKind.want = "enum", slices.Concat(as[[]any](wrongKind.want), as[[]any](v.want))
		}
	}
	if best == nil {
		return []*Violation{wrongKind}
	}
	return best[:min(len(best), maxListed)] // each enclosing alternative sorts them again
}
