package bundle

import "gopkg.in/yaml.v3"

// Origin says where a record was read. The typed fields beside it are a lenient reading, in which
// a value of the wrong type is left empty; Node has the file's own words, positions and comments.
// A record that has not been stored yet has a zero Origin.
type Origin struct {
	File string // relative to the bundle, with forward slashes
	Node *yaml.Node
}
