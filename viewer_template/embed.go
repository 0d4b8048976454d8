// Package viewertemplate holds the stock template of the suite page and the results page.
package viewertemplate

import "embed"

// Files is the template: template.html, styles.css, app.js and what those two import.
//
//go:embed template.html styles.css app.js styles lib suite results
var Files embed.FS
