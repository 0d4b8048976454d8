package promote

import (
	"testing"

	"evals/pkg/suite/bundle"
)

func TestAnExchangeIsReadHoweverItWasCopied(t *testing.T) {
	for _, pasted := range []string{
		"User: Where is\nit?\nAssistant: Gone.",
		"\x1b[1;32mUser:\x1b[0m Where is  \r\nit?\r\n\x1b[34mAssistant:\x1b[0m Gone.",
		"```\nUser: Where is\nit?\nAssistant: Gone.\n```\n",
		"```json\n" + `{"messages": [{"role": "user", "content": "Where is\nit?"}], "output": "Gone."}` + "\n```",
	} {
		e, err := (&Complaint{Pasted: []byte(pasted), Site: "desk"}).readPasted(&bundle.Bundle{})
		if err != nil || len(e.Messages) != 1 || e.Messages[0].Content != "Where is\nit?" || e.Output != "Gone." {
			t.Errorf("%q gave %+v, %v", pasted, e, err)
		}
	}
}
