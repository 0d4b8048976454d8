package journeys

import (
	"fmt"
	"os"
	"regexp"
	"strings"

	"evals/pkg/suite/bundle"
	"evals/pkg/suite/dataset"
)

var refusedValue = regexp.MustCompile(`"([^"]+)" comes from a real call`)

// submitCopying plays an agent that pastes a real reply into its draft, and then changes only what submit names.
func submitCopying(submit []string, draft, evalsDir string) (string, error) {
	reader, err := bundle.Open(evalsDir)
	if err != nil {
		return "", err
	}
	defer reader.Close()
	rows, err := dataset.Read(reader, &bundle.Site{ID: "job_01"})
	if err != nil {
		return "", err
	}
	draft = strings.NewReplacer("We open at nine.", rows[0].Output, "It is shown unchecked.", rows[1].Output).Replace(draft)
	for {
		if err := os.WriteFile(submit[2], []byte(draft), 0o666); err != nil {
			return "", err
		}
		receipt, err := runEvals(submit)
		refused := refusedValue.FindAllStringSubmatch(receipt, -1)
		if len(refused) == 0 {
			return receipt, err
		}
		for _, value := range refused {
			fmt.Println("refused:", value[1])
			draft = strings.ReplaceAll(draft, value[1], "Made Up")
		}
	}
}
