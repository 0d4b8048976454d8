// Package webpage makes the suite page and the results page: each one file that opens offline.
package webpage

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"html"
	"io/fs"
	"slices"
	"strings"

	"evals/pkg/source/drift"
	viewertemplate "evals/viewer_template"
)

// The link in the suite page's header, unless Options names another.
const (
	DefaultLinkURL   = "https://evals.tessary.ai"
	DefaultLinkLabel = "Continue on evals.tessary.ai"
)

// Options changes how a page looks. The zero value gives the stock page.
type Options struct {
	// Template has template.html, styles.css and app.js.
	Template           fs.FS
	LinkURL, LinkLabel string
	// Drift compares the suite with the source on this machine, and EvalsDir is the bundle's
	// path, for the commands that the page suggests. A page that has either is not for uploading.
	Drift    *drift.Report
	EvalsDir string
}

// config is what the page's script is told apart from the data.
type config struct {
	LinkURL   string `json:"cta_url"`
	LinkLabel string `json:"cta_label"`
	// SaveURL is where a served page sends labels.
	SaveURL string `json:"save_url,omitempty"`
}

// fill puts data, which is JSON, into the template.
func fill(options Options, data []byte, saveURL string) ([]byte, error) {
	files := cmp.Or[fs.FS](options.Template, viewertemplate.Files)
	markup, err := readPart(files, "template.html")
	if err != nil {
		return nil, err
	}
	styles, err := linkStyles(files, "styles.css")
	if err != nil {
		return nil, err
	}
	script, err := linkScript(files, "app.js")
	if err != nil {
		return nil, err
	}
	settings := config{safeURL(cmp.Or(options.LinkURL, DefaultLinkURL)), cmp.Or(options.LinkLabel, DefaultLinkLabel), saveURL}
	configJSON, err := marshal(settings)
	if err != nil {
		return nil, err
	}

	page := make([]byte, 0, len(markup)+len(styles)+len(script)+len(data)+len(data)/32)
	for {
		before, after, found := strings.Cut(markup, "}}")
		if !found {
			return append(page, markup...), nil
		}
		markup = after
		lead, name := before, ""
		if start := strings.LastIndex(before, "{{"); start >= 0 {
			lead, name = before[:start], before[start+2:]
		}
		page = append(page, lead...)
		switch name {
		case "styles":
			page = append(page, styles...)
		case "script":
			page = append(page, script...)
		case "cta_url":
			page = append(page, html.EscapeString(settings.LinkURL)...)
		case "cta_label":
			page = append(page, html.EscapeString(settings.LinkLabel)...)
		case "data_json":
			page = appendInert(page, data)
		case "config_json":
			page = appendInert(page, configJSON)
		case "content_policy":
			page = append(page, contentPolicy(styles, script, saveURL != "")...)
		default:
			page = append(page, before[len(lead):]+"}}"...)
		}
	}
}

func readPart(files fs.FS, name string) (string, error) {
	text, err := fs.ReadFile(files, name)
	if err != nil {
		return "", fmt.Errorf("the template is incomplete: %w", err)
	}
	return string(text), nil
}

// safeURL keeps a link from running script.
func safeURL(url string) string {
	allowed := func(start string) bool { return strings.HasPrefix(strings.ToLower(url), start) }
	if slices.ContainsFunc([]string{"http:", "https:", "mailto:", "/", "#"}, allowed) {
		return url
	}
	return "#"
}

// appendInert appends JSON so that an HTML parser finds no tag or comment in it.
func appendInert(page, data []byte) []byte {
	for {
		before, after, found := bytes.Cut(data, []byte("<"))
		page, data = append(page, before...), after
		switch {
		case !found:
			return page
		case after[0] == '/':
			page = append(page, `<\`...)
		case after[0] == ' ' || after[0] == '=':
			page = append(page, '<')
		default:
			page = append(page, `\u003c`...)
		}
	}
}

// contentPolicy lets the page use its own script and styles and nothing else.
func contentPolicy(styles, script string, served bool) string {
	source := func(text string) string {
		sum := sha256.Sum256([]byte(strings.ReplaceAll(text, "\r\n", "\n"))) // as the browser's parser leaves it
		return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
	}
	policy := "default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:; " +
		"require-trusted-types-for 'script'; style-src " + source(styles) + "; script-src " + source(script)
	if served {
		policy += "; connect-src 'self'"
	}
	return policy
}
