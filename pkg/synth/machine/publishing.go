package machine

import (
	"fmt"

	"evals/pkg/page/publish"
	"evals/pkg/synth/conversation"
)

// publishing is how far the user's consent to upload has been acted on. Synthesis never uploads:
// it has the skill run the publish command, so that the host's own permission check sees it.
type publishing string

const (
	notPublishing publishing = ""
	linkDue       publishing = "link"
	uploading     publishing = "upload"
)

// agreeToPublish also lets the hooks approve the publish commands, if the word was the person's own.
func (e *engine) agreeToPublish() {
	e.run.Publish = linkDue
	e.tell(func(talk *conversation.Conversation) { talk.MayPublish = talk.SaidPublish })
}

func (e *engine) publishing() *Next {
	if !e.run.UploadDue || len(e.run.Batch) > 0 {
		return nil
	}
	e.run.UploadDue = false
	upload := e.command("publish", "upload")
	next := &Next{Action: Run, Then: e.command("step")}
	switch {
	case e.run.Publish == linkDue:
		e.run.Publish = uploading
		next.Instruction = fmt.Sprintf("The user asked to publish. Run `%s`. Unless it says that the repository is linked, "+
			"give the user its URL and code, and run `%s`, again for as long as it says that it is still waiting. "+
			"Once linked, run `%s` and give the user the URL that it ends with. If the link is declined or expires, tell them and do not try again.",
			e.command("publish", "link", "--start"), e.command("publish", "link", "--wait"), upload)
	case e.run.Publish == uploading && publish.Linked(e.EvalsDir):
		next.Instruction = fmt.Sprintf("The user has agreed to publishing. Run `%s`, and mention it only if it fails.", upload)
	default:
		return nil
	}
	return next
}
