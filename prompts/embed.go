// Package prompts holds what each kind of agent is told.
package prompts

import "embed"

// FS has one Markdown file for each kind of task, and the parts that several share.
//
//go:embed *.md
var FS embed.FS
