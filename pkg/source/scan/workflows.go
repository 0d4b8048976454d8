package scan

import (
	"strings"

	"gopkg.in/yaml.v3"

	"evals/pkg/base/words"
	"evals/pkg/base/yamldoc"
	"evals/pkg/source/catalog"
	"evals/pkg/source/flow"
	"evals/pkg/source/sent"
)

// inWorkflow finds the steps of a CI workflow that use a model's action or run a script that calls one.
func (s *scanner) inWorkflow(file string) []*call {
	source := s.Text(file)
	var root yaml.Node
	if yaml.Unmarshal([]byte(source), &root) != nil || len(root.Content) == 0 {
		return nil
	}
	return s.inSteps(script{path: file, source: source, variables: map[string]string{}}, root.Content[0], "")
}

func (s *scanner) inSteps(sc script, node *yaml.Node, parentKey string) (calls []*call) {
	if node.Kind == yaml.SequenceNode {
		for _, item := range node.Content {
			calls = append(calls, s.inSteps(sc, item, parentKey)...)
		}
	}
	if node.Kind == yaml.ScalarNode && words.List("run script before_script command bash pwsh powershell").Has(parentKey) {
		sc.text, sc.above = node.Value, linesAbove(node)
		sc.powerShell = sc.powerShell || strings.HasPrefix(parentKey, "p")
		return s.inScript(sc)
	}
	if node.Kind != yaml.MappingNode {
		return calls
	}
	for key, value := range yamldoc.Pairs(yamldoc.Get(node, "env")) {
		sc.variables[key.Value] = sc.expandAll([]string{value.Value})[0]
	}
	sc.powerShell = strings.HasPrefix(yamldoc.Scalar(yamldoc.Get(node, "shell")), "p")
	if uses := yamldoc.Get(node, "uses"); uses != nil {
		return s.inAction(sc, uses, yamldoc.Get(node, "with"))
	}
	for key, value := range yamldoc.Pairs(node) {
		if parentKey == "jobs" {
			sc.function = key.Value
		}
		calls = append(calls, s.inSteps(sc, value, key.Value)...)
	}
	return calls
}

// linesAbove counts the lines of the file before a scalar's text.
func linesAbove(scalar *yaml.Node) int {
	if scalar.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 {
		return scalar.Line
	}
	return scalar.Line - 1
}

func (s *scanner) inAction(sc script, uses, inputs *yaml.Node) []*call {
	name, _, _ := strings.Cut(uses.Value, "@")
	if code := yamldoc.Get(inputs, "script"); name == "actions/github-script" && code != nil {
		return s.inEmbedded(sc, ".js", linesAbove(code), code.Value)
	}
	for _, action := range catalog.Actions {
		if !strings.HasPrefix(strings.ToLower(name), action.Uses) {
			continue
		}
		c := &call{
			Place: Place{sc.path, uses.Line}, function: sc.function, spelled: name, source: sc.source,
			invocation: action.Invocation, provider: action.Provider, request: true,
		}
		for key, value := range yamldoc.Pairs(inputs) {
			text := sc.expandAll([]string{value.Value})[0]
			if !flow.NamesPrompt(key.Value) && !sent.IsDelivery(key.Value) {
				c.arguments = append(c.arguments, sent.Value{Part: sent.Setting, Key: words.Fold(key.Value), Text: flow.Text{Marked: text}.Anonymous()})
			}
			switch {
			case flow.NamesPrompt(key.Value):
				s.addPrompts(c, []string{key.Value, text})
			case words.List("model").In(key.Value):
				c.facts.Models = append(c.facts.Models, modelFlag(catalog.Agent{}, []string{"--model", flow.Text{Marked: text}.Shown()})...)
			case words.List("args").In(key.Value):
				c.facts.Models = append(c.facts.Models, modelFlag(catalog.Agent{}, strings.Fields(flow.Text{Marked: text}.Shown()))...)
			}
		}
		return []*call{c}
	}
	return nil
}
