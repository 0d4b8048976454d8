package machine

// Action is the one thing that the skill does next.
type Action string

// The actions, as SKILL.md explains them.
const (
	Dispatch  Action = "dispatch"
	Wait      Action = "wait"
	Run       Action = "run"
	Stop      Action = "stop"
	Interpret Action = "interpret"
	Done      Action = "done"
)

// Next is the result of a step.
type Next struct {
	Action Action `json:"action"`
	// Show holds lines for the user.
	Show []string `json:"show,omitempty"`
	// Instruction tells the skill how to carry out the action.
	Instruction string    `json:"instruction"`
	Tasks       []Handout `json:"tasks,omitempty"`
	// Then is the command that goes on with the run afterwards.
	Then string `json:"then,omitempty"`
}

// Handout is a task for one agent.
type Handout struct {
	Task        string `json:"task"`
	Description string `json:"description"`
	Prompt      string `json:"prompt"`
}
