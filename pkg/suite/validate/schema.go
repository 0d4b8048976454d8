package validate

import (
	"sync"

	"gopkg.in/yaml.v3"

	"evals/contract"
	"evals/pkg/base/finding"
	"evals/pkg/base/jsonschema"
	"evals/pkg/base/yamldoc"
)

const schemaFile = "grader.schema.json"

var graderSchema = sync.OnceValues(func() (*jsonschema.Schema, error) {
	source, err := contract.FS.ReadFile(schemaFile)
	if err != nil {
		return nil, err
	}
	return jsonschema.Compile(source)
})

func checkSchema(grader *yaml.Node, file string) finding.List {
	schema, err := graderSchema()
	if err != nil {
		return finding.List{yamldoc.AsFinding(schemaFile, err)}
	}
	grader = yamldoc.Clone(grader)
	for _, flag := range []*yaml.Node{yamldoc.Get(grader, "block_on_fail"), yamldoc.Get(grader, "_meta", "human_edited")} {
		if yamldoc.IsBool(flag) {
			flag.Tag, flag.Value = "!!bool", "true" // as JSON, a bare "yes" would be a string
		}
	}
	return schema.CheckNode(file, grader)
}
