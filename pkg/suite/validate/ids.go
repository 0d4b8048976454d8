package validate

import (
	"fmt"
	"slices"
	"strings"

	"evals/pkg/suite/bundle"
)

// place is where another record stands, for a message.
func (c *checker) place(origin bundle.Origin) string {
	return fmt.Sprintf("%s:%d", c.reader.Path(origin.File), origin.Node.Line)
}

func (c *checker) safeIDs() {
	for _, origin := range slices.Concat(origins(c.Sites...), origins(c.Chains...), origins(c.FailureModes...), origins(c.Dimensions...)) {
		if id := textAt(origin.Node, "id"); id != "" {
			if err := bundle.CheckID(id); err != nil {
				c.in(origin).errorf(at(origin.Node, "id"), "%v", err)
			}
		}
	}
	for _, site := range c.Sites {
		checkInside(c.in(site.Origin), site.Node, "dataset_path")
	}
}

func (c *checker) uniqueIDs() {
	for _, records := range [][]bundle.Origin{
		origins(c.Packs...), origins(c.Sites...), origins(c.Chains...), origins(c.Taxonomy...), origins(c.Graders...),
		append(origins(c.FailureModes...), origins(c.Dimensions...)...), // their graders would share a file
	} {
		seen := make(map[string]bundle.Origin, len(records))
		for _, origin := range records {
			id := textAt(origin.Node, "id")
			first, repeated := seen[strings.ToLower(id)]
			switch other := textAt(first.Node, "id"); {
			case id == "":
			case !repeated:
				seen[strings.ToLower(id)] = origin
			case other == id:
				c.in(origin).errorf(at(origin.Node, "id"), "the id %q is also used at %s", id, c.place(first))
			default:
				c.in(origin).errorf(at(origin.Node, "id"), "the id %q differs only in letter case from %q at %s, so on macOS and Windows they would share a file", id, other, c.place(first))
			}
		}
	}
}

func (c *checker) uniqueNames() {
	type key struct{ owner, name string }
	seen := make(map[key]*bundle.FailureMode, len(c.FailureModes))
	for _, failure := range bundle.Own(c.FailureModes) {
		if first := seen[key{failure.Owner(), failure.Name}]; first != nil {
			c.in(failure.Origin).errorf(at(failure.Node, "name"), "%q has another failure mode named %q at %s; rename one, or run dedup", failure.Owner(), failure.Name, c.place(first.Origin))
		} else if failure.Owner() != "" && failure.Name != "" {
			seen[key{failure.Owner(), failure.Name}] = failure
		}
	}
}
