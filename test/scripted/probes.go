package scripted

import (
	"fmt"
	"regexp"
	"strings"
	"time"

	"evals/pkg/suite/bundle"
	"evals/pkg/synth/machine"
)

// The scripted judges fail a record that has these words, so a test can make them miss a defect or fail a sound output.
const fault = "at midnight"

func probes(*bundle.Bundle, string) object {
	var list []object
	for desk := range 12 {
		list = append(list, object{
			"name": fmt.Sprintf("desk_%02d", desk), "input": fmt.Sprintf("When does desk %d open?", desk), "output": "The desk opens at nine.",
			"defects": []object{{"what": "The hour is wrong.", "output": "The desk opens " + fault + "."}},
		})
	}
	return object{"probes": list}
}

func mend(*bundle.Bundle, string) object { return object{"regrade": []string{}} }

var judgeHeading = regexp.MustCompile(`(?m)^## The judge (\w+)`)

// answers knows no more than the brief tells it.
func answers(b *bundle.Bundle, task string) (object, error) {
	brief := ""
	for page, pages := 1, 1; page <= pages; page++ {
		part, err := machine.Brief(machine.Caller{EvalsDir: b.Dir, Now: time.Now()}, task, page)
		if err != nil {
			return nil, err
		}
		brief, pages = brief+part.Text, part.Pages
	}
	var list []object
	for _, record := range strings.Split(brief, "\n## Record ")[1:] {
		verdicts := object{}
		for _, judge := range judgeHeading.FindAllStringSubmatch(brief, -1) {
			verdicts[judge[1]] = "pass"
			if judge[1] == "invented_rule" && strings.Contains(record, fault) {
				verdicts[judge[1]] = "fail"
			}
		}
		id, _, _ := strings.Cut(record, ",")
		list = append(list, object{"record": id, "rationale": "Checked the hour.", "verdicts": verdicts})
	}
	return object{"answers": list}, nil
}
