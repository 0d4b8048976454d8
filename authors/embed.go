// Package authors holds the bundled grader author.
package authors

import _ "embed" // for the directive below

// Default is the text of the author that is used unless another is named.
//
//go:embed default/AUTHOR.md
var Default string
