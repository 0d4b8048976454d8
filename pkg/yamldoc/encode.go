package yamldoc

import (
	"bytes"
	"errors"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

// Bytes writes the document, with the line ends that it was read with.
func (d *Doc) Bytes() ([]byte, error) {
	data, faithful := d.emit()
	if !faithful {
		// yaml.v3 garbles some block scalars, such as those that start with white space. Quotes are always safe.
		for node := range Walk(d.Root) {
			if IsString(node) && strings.ContainsAny(node.Value, "\n\u0085\u2028\u2029") {
				node.Style = yaml.DoubleQuotedStyle
			}
		}
		if data, faithful = d.emit(); !faithful {
			return nil, errors.New("the YAML would not read back as it was meant")
		}
	}
	if d.crlf {
		data = bytes.ReplaceAll(data, []byte("\n"), []byte("\r\n"))
	}
	return data, nil
}

func (d *Doc) emit() (data []byte, faithful bool) {
	var out bytes.Buffer
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	if errors.Join(encoder.Encode(d.document), encoder.Close()) != nil {
		return nil, false
	}
	again, err := Parse("", out.Bytes())
	return out.Bytes(), err == nil && Equal(again.Root, d.Root)
}

// Format writes any value as YAML, using its JSON field names.
func Format(value any) (string, error) {
	root, err := From(value)
	if err != nil {
		return "", err
	}
	data, err := Wrap(root).Bytes()
	return string(data), err
}

var specialWords = []string{"y", "n", "yes", "no", "on", "off", "true", "false", "null", "~", "=", "<<"}

// String makes a node that every YAML reader, version 1.1 included, takes for that string.
func String(text string) *yaml.Node {
	node := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: strings.ToValidUTF8(text, "\ufffd")}
	switch multiline := strings.Contains(text, "\n"); {
	case text == "", multiline && strings.ContainsAny(text[:1], " \t\n"):
		node.Style = yaml.DoubleQuotedStyle
	case multiline:
		node.Style = yaml.LiteralStyle
	case slices.Contains(specialWords, strings.ToLower(text)), strings.ContainsAny(text[:1], "0123456789+-."):
		node.Style = yaml.DoubleQuotedStyle
	}
	return node
}

// Null makes a null node.
func Null() *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null", Value: "null"} }

// List makes a list of the items.
func List(items ...*yaml.Node) *yaml.Node {
	return &yaml.Node{Kind: yaml.SequenceNode, Tag: "!!seq", Content: items}
}
