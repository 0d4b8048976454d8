// Package drafts holds the JSON Schemas of what agents hand in.
package drafts

import (
	_ "embed" // for the directive below

	"github.com/go-json-experiment/json"
)

//go:embed drafts.schema.json
var document []byte

// Schema returns the schema of the draft for one kind of task.
func Schema(kind string) (map[string]any, error) {
	var schema map[string]any
	if err := json.Unmarshal(document, &schema); err != nil {
		return nil, err
	}
	schema["allOf"] = []any{map[string]any{"$ref": "#/definitions/" + kind}}
	return schema, nil
}
