package cli

import (
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/spf13/pflag"

	"evals/pkg/synth/host"
)

func hookCommand() *Command {
	return &Command{
		Name:    "hook",
		Summary: "Handle one Claude Code hook event, read from standard input (the plugin's hooks run this)",
		Example: "evals hook < event.json",
		Setup:   func(*pflag.FlagSet) Runner { return runHook },
	}
}

// runHook never exits with 2, which would make the host block the user's prompt or tool call.
func runHook(env *Env, _ []string) error {
	var event host.Event
	// The host may cut text in the middle of a character.
	if err := json.UnmarshalDecode(jsontext.NewDecoder(env.Stdin, jsontext.AllowInvalidUTF8(true)), &event); err != nil {
		return fmt.Errorf("the event is not the JSON that Claude Code sends: %w", err)
	}
	output, err := host.Handle(&event)
	if output == nil {
		return err
	}
	return env.PrintJSON(map[string]any{"hookSpecificOutput": output})
}
