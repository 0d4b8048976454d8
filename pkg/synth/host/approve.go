package host

import (
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/pflag"

	"evals/pkg/suite/bundle"
)

// synthesisCommands is all that the permission covers. None of them runs a program from the
// bundle, uses the network or spends money. A refused `reply` is among them so that it is the
// binary which says why.
var synthesisCommands = []string{"step", "brief", "submit", "status", "reply"}

func beforeTool(event *Event, known *Conversation) (*Output, error) {
	words := SplitCommand(event.ToolInput.Command)
	isOurs := len(words) > 1 && words[0] == "evals"
	if known == nil {
		if isOurs && (words[1] == "start" || words[1] == "step") {
			return nil, UpdateConversation(event.Session, func(*Conversation) {})
		}
		return nil, nil
	}
	if known.Permission != Granted || !known.Running {
		return nil, nil
	}
	if isOurs && coversCommand(known, event.Cwd, words[1:]) || isDraft(known.EvalsDir, event.Cwd, event.ToolInput.FilePath) {
		return &Output{Event: event.Name, Permission: "allow"}, nil
	}
	return nil, nil
}

// coversCommand reads the arguments as the binary will, and refuses any flag that it does not know to be harmless.
func coversCommand(known *Conversation, cwd string, args []string) bool {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	evalsDir := flags.String("evals-dir", ".tessary", "")
	for _, name := range []string{"answer", "page"} {
		flags.String(name, "", "")
	}
	for _, name := range []string{"json", "reclaim", "start", "wait"} {
		flags.Bool(name, false, "")
	}
	if flags.Parse(args) != nil || !sameFile(absolute(cwd, *evalsDir), known.EvalsDir) {
		return false
	}
	switch command := flags.Arg(0); command {
	case "publish":
		return known.MayPublish
	case "submit":
		return isDraft(known.EvalsDir, cwd, flags.Arg(2))
	default:
		return slices.Contains(synthesisCommands, command)
	}
}

// isDraft reports whether path is a plain YAML file directly inside the bundle's own drafts folder.
func isDraft(evalsDir, cwd, path string) bool {
	if filepath.Ext(path) != ".yaml" || filepath.Clean(path) != filepath.FromSlash(path) {
		return false
	}
	path, drafts := absolute(cwd, path), filepath.Join(evalsDir, bundle.DraftsDir)
	if folder, err := os.Lstat(drafts); err != nil || !folder.IsDir() {
		return false
	}
	if file, err := os.Lstat(path); err == nil && !file.Mode().IsRegular() {
		return false
	}
	return sameFile(filepath.Dir(path), drafts)
}

func absolute(cwd, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(cwd, path)
}

func sameFile(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(first, second)
}
