// Package scripted stands in for the model in tests: it makes a product to study, and valid drafts about it.
// What it writes proves the plumbing of a synthesis, and nothing of its quality.
package scripted

import (
	"fmt"
	"os"
	"path/filepath"
)

const jobSource = `from openai import OpenAI

client = OpenAI()

PROMPT = "You are clerk number %[1]d of a library. Answer questions about %[2]s in one short sentence."


def job_%02[1]d(question):
    reply = client.chat.completions.create(
        model="clerk-1",
        messages=[{"role": "system", "content": PROMPT}, {"role": "user", "content": question}],
    )
    return reply.choices[0].message.content
`

var topics = []string{
	"opening hours", "overdue fines", "lost cards", "reading rooms", "rare maps", "children's events",
	"printing", "donated books", "loans from other towns", "local history", "audio books", "volunteering",
}

// Product writes into dir a product with that many call sites, job_01 and so on.
func Product(dir string, sites int) error {
	if err := os.MkdirAll(filepath.Join(dir, "app"), 0o777); err != nil {
		return err
	}
	for i := 1; i <= sites; i++ {
		source := fmt.Sprintf(jobSource, i, topics[(i-1)%len(topics)])
		if err := os.WriteFile(filepath.Join(dir, "app", fmt.Sprintf("job_%02d.py", i)), []byte(source), 0o666); err != nil {
			return err
		}
	}
	return os.WriteFile(filepath.Join(dir, "README.md"), []byte("# Library desk\n\nAnswers readers' questions on a small screen.\n"), 0o666)
}
