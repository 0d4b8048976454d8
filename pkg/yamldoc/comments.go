package yamldoc

import (
	"slices"
	"strings"

	"gopkg.in/yaml.v3"
)

// Comments returns every comment line in a tree.
func Comments(tree *yaml.Node) []string {
	var lines []string
	for node := range Walk(tree) {
		if node.HeadComment != "" || node.LineComment != "" || node.FootComment != "" {
			lines = append(lines, commentLines(node.HeadComment+"\n"+node.LineComment+"\n"+node.FootComment)...)
		}
	}
	return lines
}

func commentLines(text string) []string {
	var lines []string
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); strings.HasPrefix(line, "#") {
			lines = append(lines, line)
		}
	}
	return lines
}

// KeepComments puts above target the comments of a tree that is about to be dropped, unless target has them.
func KeepComments(target, dropped *yaml.Node) { keepLines(target, target, Comments(dropped)) }

// keepLines puts above holder those of the comments that are not in tree.
func keepLines(holder, tree *yaml.Node, comments []string) {
	holder.HeadComment = joinLines(holder.HeadComment, missingComments(comments, tree)...)
}

func missingComments(wanted []string, tree *yaml.Node) []string {
	if len(wanted) == 0 {
		return nil
	}
	// yaml.v3 may join two comments on one line, so a line need not be equal to count.
	lines := Comments(tree)
	present := make(map[string]bool, len(lines))
	for _, line := range lines {
		present[line] = true
		for _, part := range strings.Split(line, " #")[1:] {
			present["#"+part] = true
		}
		first, _, _ := strings.Cut(line, " #")
		present[first] = true
	}
	var missing []string
	for _, line := range wanted {
		if !present[line] {
			present[line] = true
			missing = append(missing, line)
		}
	}
	return missing
}

func joinLines(text string, lines ...string) string {
	return strings.Join(slices.DeleteFunc(append([]string{text}, lines...), func(line string) bool { return line == "" }), "\n")
}
