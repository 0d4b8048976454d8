package task

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"evals/pkg/base/lists"
	"evals/pkg/base/redact"
	"evals/pkg/base/words"
	"evals/pkg/base/yamldoc"
	"evals/pkg/grade/results"
	"evals/pkg/llm"
	"evals/pkg/suite/bundle"
	"evals/pkg/suite/notes"
	"evals/pkg/synth/reading"
)

// What becomes of readers' and people's notes: the site task gets them all, and the fix task those that came later.

// LoadNotes reads the notes, which a snapshot needs beside its bundle.
func (snap *Snapshot) LoadNotes() (err error) {
	if snap.Book, err = notes.Load(snap.Files); err != nil {
		return InputError{Err: err}
	}
	lines, err := results.StoredLabels(snap.Files)
	for _, line := range lines {
		var label results.Label
		if json.Unmarshal(line, &label) == nil { // calibrate reports the others
			label.Row = nil
			snap.labels = append(snap.labels, label)
		}
	}
	return err
}

// notesAt returns a site's notes, people's first.
func (snap *Snapshot) notesAt(site string) (all []notes.Note) {
	entries := snap.Book.EntriesAt(site)
	for _, label := range snap.labels {
		owner := label.GraderID
		if grader := snap.Grader(owner); grader != nil {
			owner = grader.Owner()
		}
		if owner != site || strings.TrimSpace(label.Note) == "" {
			continue
		}
		id := "p" + bundle.Hash([]byte(label.GraderID + "\n" + label.RowID + "\n" + label.Note))[:6]
		conversation, _, _ := strings.Cut(label.RowID, "#")
		note := notes.Note{ID: id, Conversation: notes.PublicID(cmp.Or(conversation, id)), ByPerson: true, Quote: words.Clip(redact.Text(label.SampleOutput), 600),
			Text: redact.Text(label.Note) + " (With the label " + string(label.Verdict) + " for " + label.GraderID + ".)"}
		for _, entry := range entries {
			if slices.ContainsFunc(entry.Notes, func(n notes.Note) bool { return n.RowID == label.RowID }) {
				note.Conversation = entry.ID
			}
		}
		all = append(all, note)
	}
	for _, entry := range entries {
		all = append(all, entry.Notes...)
	}
	return all
}

// OpenNotes returns those that have no ending, or whose failure mode synthesis has since taken away.
func (snap *Snapshot) OpenNotes(site string) []notes.Note {
	if snap.Site(site) == nil || snap.Site(site).Skipped {
		return nil
	}
	return lists.Filter(snap.notesAt(site), func(note notes.Note) bool {
		ending := snap.Book.Endings[note.ID]
		id := bundle.ChildID(site, ending.FailureMode)
		return ending.Excused == "" && snap.FailureMode(id) == nil && !snap.WasRemoved(id)
	})
}

// notesFor returns the notes that a site task or a fix task has to end.
func (snap *Snapshot) notesFor(t Task) []notes.Note {
	switch {
	case t.Kind == Site:
		return snap.notesAt(t.Owner)
	case snap.Agenda.Mode == ModeSweep || snap.updating():
		return snap.OpenNotes(t.Owner)
	}
	return nil
}

// readNotes shows what was found in the site's conversations.
func (b *briefing) readNotes() {
	type noteFacts struct {
		notes.Note
		Wanted string `json:"user_wanted,omitempty"`
		File   string `json:"whole_in,omitempty"`
	}
	wanted, entries := b.notesFor(b.Task), b.Book.EntriesAt(b.Owner)
	if len(wanted) == 0 && (len(entries) == 0 || b.Kind != Site) {
		return
	}
	b.prompt("notes")
	b.say("Of %s read, %d passed. The files named below are in %s.", words.Count(len(entries), "conversation"),
		lists.Count(entries, func(e *notes.Entry) bool { return e.Verdict == bundle.Pass }), b.Files.Path(notes.Dir))
	if b.Kind != Site {
		b.say("These notes are new, and the site's failure modes are not. Add only what is new: end a note in one that the site has, " +
			"unless its description would not lead a judge to find this instance. Then hand it in again, wider, under the same name, or write another.")
		b.facts("Give each new failure mode the taxonomy_node_id that fits, if one does", b.groupIDs())
	}
	context := map[string]noteFacts{}
	for _, batch := range b.Book.ReadAt(b.Owner) {
		for i, entry := range batch.Entries {
			if len(entry.Notes) > 0 {
				context[entry.ID] = noteFacts{Wanted: entry.Wanted, File: strings.TrimPrefix(conversationFile(batch, i), notes.Dir+"/")}
			}
		}
	}
	b.facts("The notes", lists.Map(wanted, func(note notes.Note) noteFacts {
		facts := context[note.Conversation]
		delete(context, note.Conversation)
		facts.Note, facts.RowID = note, ""
		return facts
	}))
	const mostAllowed = 30
	allowed := lists.Filter(lists.Unique(lists.Map(entries, func(e *notes.Entry) string { return e.Allowed })), func(text string) bool { return text != "" })
	b.facts("What only looked wrong", allowed[max(0, len(allowed)-mostAllowed):])
}

// seenInstances gives an author who has not read the notes a few for each failure mode that awaits its grader.
func (b *briefing) seenInstances() {
	const most = 3
	instances := map[string][]string{}
	for _, note := range b.notesAt(b.Owner) {
		name := b.Book.Endings[note.ID].FailureMode
		if len(instances[name]) < most && slices.Contains(lists.Map(b.Ungraded(b.Owner), FailureName), name) {
			instances[name] = append(instances[name], note.Text)
		}
	}
	b.facts("Real instances. Model examples on them, with made-up people, ids and figures", instances)
}

// endNotes requires an ending for each of the task's notes. failures is what the site has once the draft is stored.
func (d *draft) endNotes(failures []*bundle.FailureMode) map[string]notes.Ending {
	wanted, endings := d.notesFor(d.Task), map[string]notes.Ending{}
	ids := lists.Map(wanted, func(note notes.Note) string { return note.ID })
	for _, node := range items(d.root, "notes") {
		ending := *read[notes.Ending](node)
		if (ending.FailureMode == "") == (ending.Excused == "") {
			d.fail(node, "notes", "give either failure_mode or excused")
		}
		if !d.WasRemoved(bundle.ChildID(d.Owner, ending.FailureMode)) {
			d.oneOf(yamldoc.Get(node, "failure_mode"), "a failure mode of this site", lists.Map(failures, FailureName))
		}
		for _, id := range items(node, "ids") {
			if _, twice := endings[id.Value]; twice {
				d.fail(id, "duplicate", "the note %s has an ending already; keep the one that is its cause", id.Value)
			} else if !slices.Contains(ids, id.Value) {
				d.fail(id, "reference", "the brief has no note %s", yamldoc.Describe(id))
			}
			endings[id.Value] = ending
		}
	}
	if open := lists.Filter(ids, func(id string) bool { return endings[id] == notes.Ending{} }); len(open) > 0 {
		d.fail(at(d.root, "notes"), "notes", "under notes, each note must end in a failure mode or be excused, and these do not: %s", strings.Join(open, ", "))
	}
	return endings
}

func (c *Changes) storeEndings(endings map[string]notes.Ending) {
	if len(endings) > 0 {
		c.Do(func(tx *bundle.Tx) error {
			maps.Copy(c.Book.Endings, endings)
			return c.Book.Save(tx)
		})
		c.Then(func(c *Changes) { c.Do(c.writeModelLabels) })
	}
}

// CountNotes brings up to date where each failure mode was seen. One that was seen is never deferred.
// Where there are no notes, as in a fresh clone, the counts stay as they were committed.
func CountNotes(c *Changes) {
	for _, site := range c.Sites {
		byName := lists.GroupBy(c.notesAt(site.ID), func(note notes.Note) string { return c.Book.Endings[note.ID].FailureMode })
		for _, failure := range c.FailureModesOf(site.ID) {
			if found := byName[failure.Name]; len(found) > 0 {
				if seen := c.seen(failure, found); !seen.Equal(failure.Seen) {
					c.setSeen(failure, seen)
				}
			}
		}
	}
}

func (snap *Snapshot) seen(failure *bundle.FailureMode, found []notes.Note) *bundle.Seen {
	entries := snap.Book.EntriesAt(failure.CallSiteID)
	seen := &bundle.Seen{Read: len(entries), Total: snap.Book.Totals[failure.CallSiteID]}
	if len(entries) == 0 && failure.Seen != nil { // people's notes join a reading that was done on another machine
		*seen = *failure.Seen
	}
	byPeople := map[string]bool{}
	for _, note := range found {
		overruled := !note.ByPerson && slices.ContainsFunc(snap.labels, func(l results.Label) bool {
			return l.GraderID == bundle.GraderID(failure.ID) && l.Verdict == bundle.Pass && (l.RowID == note.RowID || l.RowID == note.Conversation)
		})
		if !overruled {
			seen.Conversations = lists.Unique(append(slices.Clip(seen.Conversations), note.Conversation))
		}
		if note.ByPerson {
			byPeople[note.Conversation] = true
		}
	}
	seen.ByPeople = len(byPeople)
	if seen.Read < seen.Total && len(entries) > 0 {
		weight := 0.0
		for _, entry := range entries {
			if slices.Contains(seen.Conversations, entry.ID) {
				weight += entry.Weight
			}
		}
		seen.Estimate = int(math.Round(weight))
	}
	return seen
}

// conversationsRead returns those of a site's conversations that have been read, and that pick takes.
func (snap *Snapshot) conversationsRead(site string, pick func(*notes.Entry) bool) (picked []*notes.Conversation, err error) {
	for _, batch := range snap.Book.ReadAt(site) {
		conversations, err := batch.Conversations(snap.Files)
		if err != nil {
			return nil, InputError{Err: err}
		}
		for i, entry := range batch.Entries {
			if pick(entry) {
				picked = append(picked, conversations[i])
			}
		}
	}
	return picked, nil
}

// ReadRows returns every turn of the site's conversations in which their readers found nothing wrong.
func (snap *Snapshot) ReadRows(site *bundle.Site) ([]llm.Row, error) {
	return snap.turnsRead(site, func(e *notes.Entry) bool { return e.Verdict == bundle.Pass })
}

// AllReadRows also has the turns of those that failed.
func (snap *Snapshot) AllReadRows(site *bundle.Site) ([]llm.Row, error) {
	return snap.turnsRead(site, func(*notes.Entry) bool { return true })
}

func (snap *Snapshot) turnsRead(site *bundle.Site, pick func(*notes.Entry) bool) (rows []llm.Row, err error) {
	conversations, err := snap.conversationsRead(site.ID, pick)
	for _, c := range conversations {
		for n := range c.Turns {
			row := c.Row(n + 1)
			row.CallSiteID = site.ID
			rows = append(rows, row)
		}
	}
	return rows, err
}

// soundConversation shows the longest conversation that passed and fits the room. Clipped calls of a dialogue show little but its greeting.
func (b *briefing) soundConversation(site *bundle.Site, room int) (shown bool, err error) {
	passed, err := b.conversationsRead(site.ID, func(e *notes.Entry) bool { return e.Verdict == bundle.Pass })
	size := func(c *notes.Conversation) int { return len(strings.Join(lists.Map(c.Messages, reading.Said), "")) }
	passed = lists.Filter(passed, func(c *notes.Conversation) bool { return len(c.Turns) > 1 && size(c) <= room })
	if len(passed) == 0 {
		return false, err
	}
	longest := *slices.MaxFunc(passed, func(a, b *notes.Conversation) int { return size(a) - size(b) })
	if reading.Quotes(site.SystemPrompt, longest.System) {
		longest.System = "" // it is shown with the site
	}
	b.recorded("A real conversation of "+site.ID+" that passed", []*notes.Conversation{&longest})
	b.say("What you write is committed, so make up other people: a draft that has a name or a street from real calls is refused.")
	return true, nil
}
