// Package evals holds what the plugin's manifest says about this build.
package evals

import (
	_ "embed"
	"encoding/json"
)

//go:embed plugin.json
var manifest []byte

// Version is the plugin's release, as its manifest states it.
func Version() string {
	var plugin struct{ Version string }
	if err := json.Unmarshal(manifest, &plugin); err != nil {
		panic("embedded plugin.json: " + err.Error())
	}
	return plugin.Version
}
