package ingest

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
	"unicode"

	"evals/pkg/base/pattern"
	"evals/pkg/base/redact"
	"evals/pkg/llm"
	"evals/pkg/suite/bundle"
)

func shaID(parts ...string) string { return "sha::" + digest(parts...) }

func digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:8])
}

// taggedID is the id that the application gave the site, if a bundle can use it.
func taggedID(labels llm.Labels) string {
	if id := labels.TaggedSite; id != "" && bundle.CheckID(id) == nil && redact.Text(id) == id && withoutPeople(id) == id && !strings.ContainsFunc(id, unicode.IsControl) {
		return id
	}
	return ""
}

var (
	varyingInName = pattern.Lazy(`(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|\b[0-9a-f]{12,}\b|\d{3,}|\S+@\S+`)
	modelDate     = pattern.Lazy(`[-@]20\d\d-?\d\d-?\d\d$`)
)

// idByName is the id of calls without a system prompt. A name of the application's own is enough, whatever the model.
func idByName(labels llm.Labels) string {
	if labels.SiteName != "" {
		return shaID("name", steadyName(labels.SiteName))
	}
	return shaID("span", steadyName(labels.ParentName), labels.CodeFile, labels.CodeFunction, modelDate().ReplaceAllString(labels.RequestModel, ""))
}

func idByModel(labels llm.Labels) string {
	return idByName(llm.Labels{RequestModel: labels.RequestModel})
}

// steadyName makes a name that holds an id or a person a glob.
func steadyName(name string) string {
	return varyingInName().ReplaceAllString(withoutPeople(name), "*")
}
