// Package target runs a product on its cases, behind the recorder, and turns its calls into rows.
package target

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"evals/pkg/base/redact"

	"evals/pkg/base/subprocess"
	"evals/pkg/llm"
	"evals/pkg/suite/cases"
	"evals/pkg/trace/recorder"
)

// Attempt is one run of one case.
type Attempt struct {
	Case *cases.Case
	// Number counts from 1.
	Number int
	// Calls are in the order in which they began.
	Calls []*llm.Call
	// Err is free of secrets.
	Err error
}

// attempts runs each case Repeat times. When ctx ends it kills what is running, and starts nothing more.
func (p *Plan) attempts(ctx context.Context, progress func()) ([]*Attempt, error) {
	options := p.options
	proxy, err := recorder.Listen(p.upstreams)
	if err != nil {
		return nil, err
	}
	defer proxy.Close()
	var (
		attempts []*Attempt
		running  sync.WaitGroup
		slots    = make(chan struct{}, options.Jobs)
	)
	for _, c := range p.Chosen {
		for number := 1; number <= options.Repeat && ctx.Err() == nil; number++ {
			slots <- struct{}{}
			attempt := &Attempt{Case: c, Number: number}
			attempts = append(attempts, attempt)
			running.Go(func() {
				attempt.run(ctx, proxy, options)
				progress()
				<-slots
			})
		}
	}
	running.Wait()
	return attempts, nil
}

func (a *Attempt) run(ctx context.Context, proxy *recorder.Proxy, options Options) {
	request, err := a.Case.Request()
	if a.Err = err; err != nil {
		return
	}
	var mutex sync.Mutex
	tap := proxy.Open(func(c *llm.Call) {
		mutex.Lock()
		defer mutex.Unlock()
		a.Calls = append(a.Calls, c)
	})
	timed, cancel := context.WithTimeout(ctx, options.Timeout)
	defer cancel()
	var stdout, stderr subprocess.Tail
	command := subprocess.Shell(timed, options.Command)
	command.Env = append(command.Environ(), tap.Env(options.Getenv)...)
	command.Stdin, command.Stdout, command.Stderr = bytes.NewReader(request), &stdout, &stderr
	switch err := subprocess.Run(command); {
	case err == nil:
	case ctx.Err() != nil:
		a.Err = errors.New("the run was interrupted")
	case timed.Err() != nil:
		a.Err = fmt.Errorf("the target did not end within %v", options.Timeout)
	default:
		a.Err = fmt.Errorf("the target crashed (%w)%s", err, lastWords(options.Command, command.Env, stderr.String(), stdout.String()))
	}
	tap.Close()
	slices.SortStableFunc(a.Calls, func(a, b *llm.Call) int { return a.Start.Compare(b.Start) })
}

// lastWords quotes the end of the first stream that has any. It redacts before it cuts.
func lastWords(command string, environ []string, streams ...string) string {
	const characters = 600
	for _, text := range streams {
		switch words := []rune(withoutSecrets(text, command, environ)); {
		case len(words) > characters:
			return ": …" + string(words[len(words)-characters:])
		case len(words) > 0:
			return ": " + string(words)
		}
	}
	return ""
}

// secretArgument matches NAME=value and --name value, for a name that suggests a secret.
var secretArgument = sync.OnceValue(func() *regexp.Regexp {
	name := `[\w.-]*` + redact.SecretName + `[\w.-]*`
	return regexp.MustCompile(`(?i)(\b` + name + `=|(?:^|\s)-` + name + `\s+)('[^']*'|"[^"]*"|[^\s'";&|-][^\s'";&|]*)`)
})

// ShownCommand is the command as it may be stored and shown. A variable that stands for a secret stays.
func ShownCommand(command string, environ []string) string {
	masked := secretArgument().ReplaceAllStringFunc(command, func(argument string) string {
		parts := secretArgument().FindStringSubmatch(argument)
		if strings.HasPrefix(strings.TrimPrefix(parts[2], `"`), "$") {
			return argument
		}
		return parts[1] + redact.SecretPlaceholder
	})
	return withoutSecrets(masked, command, environ)
}

// withoutSecrets redacts text, and takes out the secrets that the command was given, on its line or in its environment.
func withoutSecrets(text, command string, environ []string) string {
	environ = slices.Clip(environ)
	for _, parts := range secretArgument().FindAllStringSubmatch(command, -1) {
		if value := strings.Trim(parts[2], `'"`); !strings.HasPrefix(value, "$") {
			environ = append(environ, strings.Trim(parts[1], "= \t\n")+"="+value)
		}
	}
	return redact.Text(redact.WithoutKeys(text, environ))
}
