package replay

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"evals/pkg/base/loose"
	"evals/pkg/base/redact"
)

// secrets takes out of a case's texts the values of secret variables, and whatever looks like a key or a password.
type secrets struct {
	// variables has only those that hold a secret.
	variables []string
	// given is the case itself. What it says is in git already, and a grader may look for it in the reply.
	given string
}

func secretVariables(environ []string) []string {
	return slices.DeleteFunc(slices.Clone(environ), func(variable string) bool { return redact.WithoutKeys(variable, []string{variable}) == variable })
}

func (s secrets) text(text string) string {
	if len(s.variables) > 0 {
		text = redact.WithoutKeys(text, s.variables)
	}
	for _, found := range slices.Backward(redact.Find(text)) {
		if found.Kind == redact.Secret && !strings.Contains(s.given, text[found.Start:found.End]) {
			text = text[:found.Start] + redact.SecretPlaceholder + text[found.End:]
		}
	}
	return text
}

func (s secrets) tree(v *loose.Value) *loose.Value {
	switch {
	case v.Kind() == loose.String:
		return new(loose.Scalar(loose.String, s.text(v.Str())))
	case v.Kind() < loose.List:
		return v
	}
	members := items(v)
	for i := range members {
		members[i] = s.tree(&members[i]).As(members[i].Key)
	}
	return new(loose.Of(v.Kind(), members))
}

func (s secrets) json(value jsontext.Value) jsontext.Value {
	if value == nil {
		return nil
	}
	return asJSON(s.tree(tree(value)).Text())
}

func (s secrets) reply(r reply) reply {
	r.Body = s.json(r.Body)
	for i := range r.Events {
		r.Events[i].Data = s.json(r.Events[i].Data)
	}
	return r
}
