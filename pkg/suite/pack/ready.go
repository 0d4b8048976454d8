package pack

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"evals/pkg/base/finding"
	"evals/pkg/base/words"
	"evals/pkg/base/yamldoc"
	"evals/pkg/suite/bundle"
	"evals/pkg/suite/check"
)

// Facts is what is known of a site without a model.
type Facts struct {
	Site *bundle.Site
	// WantsJSON is set when the call asks for its reply in JSON.
	WantsJSON bool
}

// Ready is a ready-made check for one site. The grader's _meta is left to the caller.
type Ready struct {
	FailureMode bundle.FailureMode
	Grader      bundle.Grader
}

// ReadyMade returns the checks of the set's packs that apply to a site. Of two with one name, the first is kept.
func (s Set) ReadyMade(facts Facts) (ready []Ready) {
	if !writesText(facts.Site) {
		return nil
	}
	has, figures := facts.traits()
	for _, p := range s {
		for _, template := range p.checks {
			taken := slices.ContainsFunc(ready, func(r Ready) bool { return r.FailureMode.Name == checkName(template) })
			lacks := slices.ContainsFunc(yamldoc.Items(yamldoc.Get(template, "for_sites_with")), func(trait *yaml.Node) bool { return !has[trait.Value] })
			if !taken && !lacks {
				made, _ := fillIn(template, p.ID, facts.Site.ID, figures) // Load has tried it
				ready = append(ready, made)
			}
		}
	}
	return ready
}

func writesText(site *bundle.Site) bool {
	about := strings.ToLower(site.Shape + " " + site.Model)
	if !site.Analysed() && site.Model == "" {
		about = site.ID
	}
	return !words.ContainsAny(about, "embed", "rerank", "moderation", "dall-e", "gpt-image", "imagen", "tts")
}

// A budget is set far above the observed 95th percentile, since one good call in twenty is above that.
const (
	minCalls     = 5
	headroom     = 3
	minLatencyMS = 5000
	minTokensOut = 300
)

// traits says which conditions of for_sites_with hold, and gives the figures that a check may name.
func (f Facts) traits() (has map[string]bool, figures map[string]int) {
	has, figures = map[string]bool{"json": f.WantsJSON}, map[string]int{}
	budget := func(trait, name string, p95 *int, least int) {
		if has[trait] = p95 != nil && *p95 > 0 && f.Site.SampleCount >= minCalls; has[trait] {
			figures[name] = max(least, (*p95*headroom+99)/100*100)
		}
	}
	if observed := f.Site.Observed; observed != nil {
		budget("latency", "$LATENCY_MS", observed.P95LatencyMS, minLatencyMS)
		budget("tokens", "$TOKENS_OUT", observed.P95TokensOut, minTokensOut)
	}
	return has, figures
}

func checkName(template *yaml.Node) string { return yamldoc.Scalar(yamldoc.Get(template, "name")) }

func fillIn(template *yaml.Node, packID, siteID string, figures map[string]int) (Ready, error) {
	node := yamldoc.Clone(template)
	for scalar := range yamldoc.Walk(node) {
		for name, figure := range figures {
			if !strings.Contains(scalar.Value, name) {
				continue
			}
			scalar.Value = strings.NewReplacer(name+"_PLUS_1", strconv.Itoa(figure+1), name, strconv.Itoa(figure)).Replace(scalar.Value)
			if _, err := strconv.Atoi(scalar.Value); err == nil && scalar.Style == 0 {
				scalar.Tag = "!!int"
			}
		}
	}
	var r Ready
	failure, grader := &r.FailureMode, &r.Grader
	if err := cmp.Or(node.Decode(failure), node.Decode(grader)); err != nil {
		return r, err
	}
	failure.ID = bundle.ChildID(siteID, failure.Name)
	failure.Scope, failure.CallSiteID, failure.PackIDs = bundle.ScopeSingleCall, siteID, []string{packID}
	failure.GraderID, failure.Basis, failure.ReadyMade = bundle.GraderID(failure.ID), "hypothesised", true
	grader.ID, grader.FailureModeID = failure.GraderID, failure.ID
	grader.Scope, grader.CallSiteID, grader.PackIDs = bundle.ScopeSingleCall, siteID, []string{packID}
	grader.Kind, grader.Confidence = bundle.KindDeterministic, bundle.Medium
	grader.Check, grader.CheckWhen = strings.TrimSpace(grader.Check), strings.TrimSpace(grader.CheckWhen)
	return r, nil
}

// tryChecks compiles each of the pack's checks and runs its examples, for a site that has just the traits it asks for.
func (p *Pack) tryChecks(file string) (problems finding.List) {
	for _, template := range p.checks {
		observed := &bundle.Observed{}
		for _, trait := range yamldoc.Items(yamldoc.Get(template, "for_sites_with")) {
			switch trait.Value {
			case "latency":
				observed.P95LatencyMS = new(1)
			case "tokens":
				observed.P95TokensOut = new(1)
			}
		}
		_, figures := Facts{Site: &bundle.Site{SampleCount: minCalls, Telemetry: bundle.Telemetry{Observed: observed}}}.traits()
		ready, err := fillIn(template, p.ID, "site", figures)
		var program *check.Program
		if err == nil {
			program, err = check.Compile(ready.Grader.Check, ready.Grader.CheckWhen, ready.Grader.OutputSchema)
		}
		if err != nil {
			problems = append(problems, finding.At(file, template, rule, "%s: %s", checkName(template), strings.Join(strings.Fields(err.Error()), " ")))
			continue
		}
		problems = append(problems, tryExamples(file, yamldoc.Get(template, "examples"), program, ready.Grader.Examples)...)
	}
	return problems
}

func tryExamples(file string, list *yaml.Node, program *check.Program, examples []bundle.Example) (problems finding.List) {
	missing := map[bundle.Verdict]bool{bundle.Pass: true, bundle.Fail: true}
	for i, example := range examples {
		delete(missing, example.Verdict)
		result, err := program.Run(&example.Row)
		if err = cmp.Or(err, program.SurvivesRedaction(&example.Row)); err != nil {
			problems = append(problems, finding.At(file, list.Content[i], rule, "%v", err))
		} else if result.Verdict != example.Verdict {
			problems = append(problems, finding.At(file, list.Content[i], rule, "the example says %s, but the check gives %s", example.Verdict, result.Verdict))
		}
	}
	for _, verdict := range slices.Sorted(maps.Keys(missing)) {
		problems = append(problems, finding.At(file, list, rule, "add an example whose verdict is %s", verdict))
	}
	return problems
}
