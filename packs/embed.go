// Package packs holds the bundled packs, one in each folder.
package packs

import "embed"

// FS holds the packs' folders.
//
//go:embed */*.yaml */*.md
var FS embed.FS
