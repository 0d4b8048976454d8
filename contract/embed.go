// Package contract holds the JSON Schemas of the files that people and models write.
package contract

import "embed"

// FS holds each schema under its file name.
//
//go:embed *.json
var FS embed.FS
