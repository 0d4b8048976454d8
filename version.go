// Package evals holds what the plugin's manifest says about this build.
package evals

import (
	_ "embed"

	"github.com/go-json-experiment/json"
)

//go:embed plugin.json
var manifest []byte

// Version is the plugin's release, as its manifest states it.
func Version() string {
	var plugin struct {
		Version string `json:"version"`
	}
	if err := json.Unmarshal(manifest, &plugin); err != nil {
		panic("embedded plugin.json: " + err.Error())
	}
	return plugin.Version
}
