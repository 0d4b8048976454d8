package judge

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// claudeCode judges through "claude -p", with whatever login that has.
type claudeCode struct {
	model  string
	getenv func(string) string
}

func (c *claudeCode) settings() string { return c.getenv("ANTHROPIC_BASE_URL") }

func (c *claudeCode) program() (string, error) {
	program, err := exec.LookPath("claude")
	if err != nil {
		// Inside a session, Claude Code says where it is even when it is not on the PATH.
		if program, err = exec.LookPath(c.getenv("CLAUDE_CODE_EXECPATH")); err != nil {
			return "", errors.New("--judge claude needs Claude Code, and there is no claude on the PATH")
		}
	}
	return program, nil
}

func (c *claudeCode) ready() error {
	_, err := c.program()
	return err
}

func (c *claudeCode) ask(ctx context.Context, q *Question, record string) (reply, error) {
	program, err := c.program()
	if err != nil {
		return reply{}, err
	}
	// An empty folder keeps out the repository's Claude Code settings, which could name another server.
	dir, err := os.MkdirTemp("", "evals-judge-")
	if err != nil {
		return reply{}, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	if err := os.WriteFile(filepath.Join(dir, "instructions.txt"), []byte(q.instructions), 0o600); err != nil {
		return reply{}, err
	}
	command := exec.CommandContext(ctx, program, "-p", "--safe-mode", "--tools", "", "--disable-slash-commands", "--no-session-persistence",
		"--system-prompt-file", "instructions.txt", "--model="+c.model, "--output-format", "json", "--json-schema", q.schema)
	var stderr bytes.Buffer
	command.Dir, command.Stdin, command.Stderr, command.WaitDelay = dir, strings.NewReader(record), &stderr, time.Second
	// Attachments would turn "@file" in graded text into that file's content. Retries are the pacer's job.
	command.Env = append(command.Environ(), "CLAUDE_CODE_DISABLE_ATTACHMENTS=1", "CLAUDE_CODE_MAX_RETRIES=0")
	stdout, err := command.Output()
	// With the user's verbose setting on, it prints a list of every message, which ends with the result.
	var messages []jsontext.Value
	if json.Unmarshal(stdout, &messages, jsontext.AllowInvalidUTF8(true)) == nil && len(messages) > 0 {
		stdout = messages[len(messages)-1]
	}
	var result claudeResult
	if json.Unmarshal(stdout, &result, jsontext.AllowInvalidUTF8(true)) != nil {
		problem := cmp.Or(strings.TrimSpace(stderr.String()), strings.TrimSpace(string(stdout)), fmt.Sprint(err))
		return reply{}, &failure{err: fmt.Errorf("claude gave no result: %.300s", problem), retry: true}
	}
	return result.reply()
}

type claudeResult struct {
	IsError    bool           `json:"is_error"`
	Subtype    string         `json:"subtype"`
	Status     int            `json:"api_error_status"`
	Text       string         `json:"result"`
	Errors     []string       `json:"errors"`
	Structured jsontext.Value `json:"structured_output"`
	CostUSD    *float64       `json:"total_cost_usd"`
	Usage      struct {
		Input        int `json:"input_tokens"`
		CacheWritten int `json:"cache_creation_input_tokens"`
		CacheRead    int `json:"cache_read_input_tokens"`
		Output       int `json:"output_tokens"`
	} `json:"usage"`
}

func (r *claudeResult) reply() (reply, error) {
	answer := reply{
		text: string(r.Structured), costUSD: r.CostUSD,
		inputTokens: r.Usage.Input + r.Usage.CacheWritten + r.Usage.CacheRead, outputTokens: r.Usage.Output,
	}
	problem := fmt.Errorf("claude: %.300s", cmp.Or(r.Text, strings.Join(r.Errors, "; "), r.Subtype))
	switch {
	case r.IsError && r.Status != 0:
		return answer, troubleOf(r.Status, nil, strings.ToLower(r.Text), r.Text)
	case r.IsError && strings.Contains(r.Text, "/login"):
		return answer, &failure{err: problem, fatal: true}
	case r.IsError && strings.HasPrefix(r.Text, "API Error"):
		return answer, &failure{err: problem, retry: true}
	case r.IsError:
		return answer, problem
	case answer.text == "": // a model that only talks still counts as a success
		return answer, fmt.Errorf("the judge's reply is not the JSON object that was asked for: %.120q", r.Text)
	}
	return answer, nil
}
