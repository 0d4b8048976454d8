package replay

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"gopkg.in/yaml.v3"

	"evals/pkg/base/loose"
	"evals/pkg/base/yamldoc"
)

const version = 1

// caseFile is what is stored of one case.
type caseFile struct {
	Version int    `json:"version"`
	Case    string `json:"case"`
	// Input is the digest of what the case gave the product.
	Input string `json:"input"`
	Runs  []*Run `json:"runs"`
}

// Run is the requests of one run of a case, in order, with their replies.
type Run struct {
	// Keys names the variables from which the product took its keys and base URLs.
	Keys  []string `json:"keys,omitempty"`
	Calls []*call  `json:"calls"`
}

type call struct {
	Endpoint string            `json:"endpoint"`
	At       time.Time         `json:"at"`
	Header   map[string]string `json:"header,omitempty"`
	// Random has the words that were different when the product ran a second time. A short one comes with what precedes it.
	Random []string `json:"random,omitempty"`
	// Continues says how many items of a list, such as messages, are left out because the call before has them.
	Continues map[string]int `json:"continues,omitempty"`
	Request   jsontext.Value `json:"request"`
	LatencyMS int64          `json:"latency_ms"`
	reply
}

// asJSON keeps a JSON object or list as it is, and quotes any other text. asText undoes that.
func asJSON(text string) jsontext.Value {
	if value := jsontext.Value(strings.TrimSpace(text)); (value.Kind() == '{' || value.Kind() == '[') && value.IsValid() {
		return value
	}
	return loose.AppendQuoted(nil, text)
}

func asText(value jsontext.Value) string {
	if value.Kind() == '"' {
		return tree(value).Str()
	}
	return string(value)
}

// tree parses what is known to be JSON.
func tree(value jsontext.Value) *loose.Value {
	parsed, _ := loose.Parse(string(value))
	return parsed
}

func items(list *loose.Value) (all []loose.Value) {
	for item := range list.All() {
		all = append(all, *item)
	}
	return all
}

// shorten leaves out of each request the history that the one before it has, so that a conversation is stored once.
func shorten(calls []*call) []*call {
	short := make([]*call, len(calls))
	var before *loose.Value
	for i, c := range calls {
		request := tree(c.Request)
		short[i] = new(*c)
		short[i].Continues = map[string]int{}
		members := items(request)
		for m := range members {
			ours, theirs := items(&members[m]), items(before.Get(members[m].Key))
			shared := 0
			for members[m].Kind() == loose.List && shared < min(len(ours), len(theirs)) && ours[shared].Kind() == loose.Object && ours[shared].Text() == theirs[shared].Text() {
				shared++
			}
			if shared > 0 && request.Kind() == loose.Object && before.Get(members[m].Key).Kind() == loose.List {
				short[i].Continues[strings.Clone(members[m].Key)] = shared
				members[m] = new(loose.Of(loose.List, ours[shared:])).As(members[m].Key)
			}
		}
		if before = request; len(short[i].Continues) > 0 {
			short[i].Request = jsontext.Value(new(loose.Of(loose.Object, members)).Text())
		}
	}
	return short
}

// requests undoes shorten. The trees share their items.
func (r *Run) requests() (whole []*loose.Value) {
	var before *loose.Value
	for _, c := range r.Calls {
		request := tree(c.Request)
		if members := items(request); len(c.Continues) > 0 {
			for m := range members {
				if theirs := items(before.Get(members[m].Key)); c.Continues[members[m].Key] > 0 {
					shared := theirs[:min(c.Continues[members[m].Key], len(theirs))]
					members[m] = new(loose.Of(loose.List, slices.Concat(shared, items(&members[m])))).As(members[m].Key)
				}
			}
			request = new(loose.Of(loose.Object, members))
		}
		before, whole = request, append(whole, request)
	}
	return whole
}

// encode writes YAML, in which each line of a prompt is a line of the file.
func (f *caseFile) encode() ([]byte, error) {
	root, err := yamldoc.From(f)
	if err != nil {
		return nil, err
	}
	return yamldoc.Wrap(root).Bytes()
}

func decodeCase(name string, data []byte) (*caseFile, error) {
	doc, err := yamldoc.Parse(name, data)
	if err != nil {
		return nil, err
	}
	f := &caseFile{}
	if found := yamldoc.Scalar(yamldoc.Get(doc.Root, "version")); found != fmt.Sprint(version) {
		return nil, fmt.Errorf("%s has format version %q, and this evals reads version %d", name, found, version)
	}
	if err := json.Unmarshal([]byte(new(fromYAML(doc.Root)).Text()), f); err != nil {
		return nil, fmt.Errorf("%s is damaged: %w", name, err)
	}
	for _, run := range f.Runs {
		if run == nil || slices.ContainsFunc(run.Calls, func(c *call) bool { return c == nil || c.Request == nil || !worthStoring(c.Status) }) {
			return nil, fmt.Errorf("%s is damaged: a call lacks its request or its status", name)
		}
	}
	return f, nil
}

// fromYAML keeps the spelling of numbers, since a product may treat 50.0 and 50 differently.
func fromYAML(node *yaml.Node) loose.Value {
	var inner []loose.Value
	switch {
	case yamldoc.IsMapping(node):
		for key, value := range yamldoc.Pairs(node) {
			inner = append(inner, new(fromYAML(value)).As(key.Value))
		}
		return loose.Of(loose.Object, inner)
	case yamldoc.IsList(node):
		for _, item := range node.Content {
			inner = append(inner, fromYAML(item))
		}
		return loose.Of(loose.List, inner)
	case yamldoc.IsNull(node):
		return loose.Value{}
	case yamldoc.IsString(node):
		return loose.Scalar(loose.String, node.Value)
	case yamldoc.IsBool(node):
		return loose.Scalar(loose.Bool, strings.ToLower(node.Value))
	}
	return loose.Scalar(loose.Number, node.Value)
}
