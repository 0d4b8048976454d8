package root

import (
	"evals/pkg/cmd/hook"
	"evals/pkg/cmd/synthcmd"
)

func init() {
	commands = append(commands, synthcmd.Status(), synthcmd.Start(), synthcmd.Step(), synthcmd.Reply(), synthcmd.Brief(), synthcmd.Submit(), hook.Command())
}
