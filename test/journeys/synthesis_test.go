package journeys

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"evals/pkg/cli"
	"evals/pkg/synth/host"
	"evals/test/scripted"
)

func init() {
	scriptCommands["product"] = makeProduct
	scriptCommands["substitute"] = substitute
	scriptCommands["event"] = sendEvent
	programs["conduct"] = func() {
		exitOn(conduct(os.Args[1:]))
		total := 0
		for _, size := range briefBytes {
			total += size
		}
		fmt.Printf("read %d bytes of briefs: %v\n", total, briefBytes)
	}
}

func exitOn(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// product N writes a product with that many call sites into the current directory.
func makeProduct(ts *testscript.TestScript, _ bool, args []string) {
	sites, err := strconv.Atoi(args[0])
	ts.Check(err)
	ts.Check(scripted.Product(ts.MkAbs("."), sites))
}

// substitute FILE OLD NEW edits a file as a person would. OLD must be there; \n is a line break.
func substitute(ts *testscript.TestScript, _ bool, args []string) {
	lines := strings.NewReplacer(`\n`, "\n")
	text, old := ts.ReadFile(args[0]), lines.Replace(args[1])
	if !strings.Contains(text, old) {
		ts.Fatalf("%s does not hold %q", args[0], old)
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.Replace(text, old, lines.Replace(args[2]), 1)), 0o666))
}

// event NAME [JSON FIELDS] sends the hook an event of the current session.
func sendEvent(ts *testscript.TestScript, _ bool, args []string) {
	event := map[string]any{"hook_event_name": args[0], "session_id": ts.Getenv("CLAUDE_CODE_SESSION_ID"), "cwd": ts.MkAbs(".")}
	if len(args) > 1 {
		ts.Check(json.Unmarshal([]byte(args[1]), &event))
	}
	data, err := json.Marshal(event)
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs(".event.json"), data, 0o666))
	ts.Check(ts.Exec("sh", "-c", "evals hook < .event.json"))
}

var (
	printedCommand = regexp.MustCompile("evals brief [^`\n]+")
	submitCommand  = regexp.MustCompile(`(?m)^ +(evals submit .+)$`)
	thenCommand    = regexp.MustCompile(`(?m)^(?:Then|After their reply): (.+)$`)
)

// conduct [-kill N] [-yes] ARGS... plays the skill and its agents: it runs `evals ARGS` and follows
// the output to the next stop, or with -yes to the end. With -kill it vanishes after N drafts.
// conduct brief TASK plays one agent for one task.
func conduct(args []string) error {
	if args[0] == "brief" {
		receipt, err := doTask(args)
		fmt.Print(receipt)
		return err
	}
	budget, agree := -1, false
	if args[0] == "-kill" {
		budget, _ = strconv.Atoi(args[1])
		args = args[2:]
	}
	if args[0] == "-yes" {
		agree, args = true, args[1:]
	}
	for {
		out, err := runEvals(args)
		fmt.Print(out)
		if err != nil || !strings.Contains(out, "DISPATCH: ") && (!agree || !strings.Contains(out, "STOP: ")) {
			return err
		}
		for briefs := printedCommand.FindAllString(out, -1); len(briefs) > 0; budget-- {
			if budget == 0 {
				return nil
			}
			receipt, err := doTask(host.SplitCommand(briefs[0])[1:])
			fmt.Print(receipt)
			if err != nil {
				return err
			}
			briefs = append(printedCommand.FindAllString(receipt, -1), briefs[1:]...)
		}
		if budget == 0 {
			return nil
		}
		args = host.SplitCommand(strings.Replace(thenCommand.FindStringSubmatch(out)[1], "ANSWER", "y", 1))[1:]
	}
}

// briefBytes is the size of the briefs that this process has read, by kind of task.
var briefBytes = map[string]int{}

func doTask(briefArgs []string) (receipt string, err error) {
	brief, err := runEvals(briefArgs)
	if err != nil {
		return "", err
	}
	here, _ := os.Getwd()
	kind, _, _ := strings.Cut(briefArgs[1], ":")
	briefBytes[kind] += len(strings.ReplaceAll(brief, here, "/home/me/src/product")) // temporary folders have names of any length
	if !submitCommand.MatchString(brief) {
		pages := printedCommand.FindAllString(brief, -1)
		return doTask(host.SplitCommand(pages[len(pages)-1])[1:])
	}
	submit := host.SplitCommand(submitCommand.FindStringSubmatch(brief)[1])[1:]
	task, file := submit[1], submit[2]
	text, err := scripted.Draft(filepath.Dir(filepath.Dir(file)), task)
	if err != nil {
		return "", err
	}
	if os.Getenv("AGENT_COPIES") != "" {
		return submitCopying(submit, text, filepath.Dir(filepath.Dir(file)))
	}
	if err := os.WriteFile(file, []byte(text), 0o666); err != nil {
		return "", err
	}
	return runEvals(submit)
}

func runEvals(args []string) (string, error) {
	var out bytes.Buffer
	env := &cli.Env{Stdin: io.MultiReader(), Stdout: &out, Stderr: os.Stderr, Getenv: os.Getenv, Now: time.Now}
	if code := cli.Root().Run(env, args); code != 0 {
		return out.String(), fmt.Errorf("evals %s: exit %d", strings.Join(args, " "), code)
	}
	return out.String(), nil
}
