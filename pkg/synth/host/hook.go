// Package host is what synthesis knows of Claude Code: its hook events, the record of a conversation,
// the replies that a person can type at a stop, and the commands that a model is told to run.
//
// The hooks note when a turn ends and when a person writes, which is what opens a stop, and they approve the tool calls
// that the person has allowed. In a session that has not used the plugin they read one missing file and say nothing.
package host

import (
	"slices"
	"strings"
)

const slashCommand = "/evals:"

// Event is the part of a hook's input that matters here.
type Event struct {
	Name            string `json:"hook_event_name"`
	Session         string `json:"session_id"`
	Cwd             string `json:"cwd"`
	PermissionMode  string `json:"permission_mode"`
	Prompt          string `json:"prompt"`
	Source          string `json:"source"`
	BackgroundTasks []Task `json:"background_tasks"`
	Tool            string `json:"tool_name"`
	ToolInput       struct {
		Command  string `json:"command"`
		FilePath string `json:"file_path"`
	} `json:"tool_input"`
}

// Task is work that goes on after a turn has ended.
type Task struct {
	Type string `json:"type"`
}

// mayBeAgent is false for a server or a watcher, which can run for the whole session.
func mayBeAgent(task Task) bool { return task.Type != "shell" && task.Type != "monitor" }

// Output is what a hook tells the host.
type Output struct {
	Event      string `json:"hookEventName"`
	Permission string `json:"permissionDecision,omitempty"`
	Context    string `json:"additionalContext,omitempty"`
}

// Handle records the event. A nil output leaves the host to do as it would without the plugin.
func Handle(event *Event) (*Output, error) {
	known := LoadConversation(event.Session)
	switch {
	case event.Name == "PreToolUse":
		return beforeTool(event, known)
	case event.Name == "UserPromptSubmit" && (known != nil || strings.HasPrefix(event.Prompt, slashCommand)):
		return nil, notePrompt(event)
	case known == nil:
		return nil, nil
	case event.Name == "Stop":
		return nil, UpdateConversation(event.Session, func(c *Conversation) {
			c.Turns++
			if !slices.ContainsFunc(event.BackgroundTasks, mayBeAgent) {
				c.IdleCount++
			}
		})
	case event.Name == "SessionStart" && event.Source == "resume": // agents do not outlive their process
		return nil, UpdateConversation(event.Session, func(c *Conversation) { c.IdleCount++ })
	case event.Name == "SessionStart" && event.Source == "compact" && known.Running:
		return &Output{Event: event.Name, Context: "An eval suite is being synthesized, and all its progress is on disk. To go on with it, run `" +
			JoinCommand("evals", "step", "--evals-dir", known.EvalsDir) + "` and do the one thing it says. When it says STOP, end your turn."}, nil
	}
	return nil, nil
}

func notePrompt(event *Event) error {
	prompt := strings.TrimSpace(event.Prompt)
	// Schedules, loops and other agents submit prompts too. The host does not always name the source.
	if !slices.Contains([]string{"", "user", "sdk"}, event.Source) || strings.HasPrefix(prompt, "<task-notification>") {
		return nil
	}
	return UpdateConversation(event.Session, func(c *Conversation) {
		var reply Reply
		if c.Asking {
			reply = ParseReply(prompt)
		}
		c.Asking, c.Reply, c.SaidPublish = false, "", reply.Has(Publish)
		if reply != nil {
			c.Reply = prompt
		}
		if strings.HasPrefix(prompt, slashCommand) {
			c.Turns++ // a command only runs between turns, even when the last one was interrupted and sent no Stop
			c.SaidPublish = slices.Contains(strings.Fields(prompt), "--publish")
		}
		c.RepliedAfter = c.Turns
		// Granted here, not by the next command, because that command would itself need the permission.
		if c.Permission == Offered && reply.Has(Yes) {
			c.Permission = Granted
		}
		if event.PermissionMode == "bypassPermissions" {
			c.Permission = Needless
		}
	})
}
