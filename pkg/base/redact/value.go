package redact

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Change rewrites a text. key is the name that the text is stored under, if it has one.
type Change func(key, text string) string

// Whole redacts a value of many texts, and says whether any changed. mapTexts copies the value, passing each text through change.
func Whole[T any](r *Redactor, value T, mapTexts func(value T, change Change) T) (T, bool) {
	// Everything is read before anything is replaced, so that what a later field reveals is also taken from an earlier one.
	found := false
	look := func(key, text string) string {
		found = len(r.findUnder(key, text)) > 0 || found
		return text
	}
	if mapTexts(value, look); !found {
		return value, false
	}
	return mapTexts(value, r.Field), true
}

// MapValue copies a decoded JSON value, passing each key, string and number through change.
func MapValue(key string, value any, change Change) any {
	var number string
	switch value := value.(type) {
	case string:
		return change(key, value)
	case []any:
		items := slices.Clone(value)
		for i, item := range items {
			items[i] = MapValue(key, item, change)
		}
		return items
	case map[string]any:
		object := make(map[string]any, len(value))
		names := slices.Sorted(maps.Keys(value))
		for _, name := range names {
			label := name
			if text, isText := value[name].(string); isText {
				label = KeyIn(name, text, func() string { return key + ` "` + strings.Join(names, `" "`) + `"` })
			}
			object[change("", name)] = MapValue(label, value[name], change)
		}
		return object
	case float64:
		number = strconv.FormatFloat(value, 'f', -1, 64)
	case int, int64, uint64:
		number = fmt.Sprint(value)
	case jsontext.Value:
		return jsontext.Value(change("", string(value)))
	default:
		return value
	}
	if changed := change(key, number); changed != number {
		return changed
	}
	return value
}
