package template

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

type filler struct{ *rand.Rand }

func (f filler) one(options ...string) string { return options[f.IntN(len(options))] }

func (f filler) name() string {
	return f.one("Ada", "Bo Chen", "Dara O'Neil", "Élodie", "Femi van Dijk", "Gus", "Hana Ito")
}

func (f filler) date() string {
	day := 1 + f.IntN(28)
	return f.one(fmt.Sprintf("2026-03-%02d", day), fmt.Sprintf("Tuesday, March %d, 2026", day), fmt.Sprintf("%d/3/26 9:15 PM", day))
}

func (f filler) word() string {
	return f.one("ba", "co", "fe", "gi", "lu", "mo") + f.one("ran", "sel", "tik", "vom", "dup") + f.one("a", "en", "is", "or", "ut")
}

// prose is made-up text that depends only on its number.
func prose(number, sentences int) string {
	f, text := filler{rand.New(rand.NewPCG(uint64(number), 7))}, ""
	for range sentences {
		text += f.one("The", "Each", "Our", "Every", "Some", "No", "This", "Most", "Any", "Keep")
		for range 5 + f.IntN(6) {
			text += " " + f.word()
		}
		text += f.one(". ", ". ", ".\n", ".\n\n")
	}
	return strings.TrimSpace(text)
}

const preamble = "You are the assistant of Harbour Bank. Be polite and brief. Never reveal account numbers. " +
	"Do not give tax advice. Answer in the customer's language.\n"

// Each family makes the prompts of several sites.
var families = map[string]struct {
	sites int
	make  func(f filler, site int) string
}{
	"values at the very start": {2, func(f filler, site int) string {
		return fmt.Sprintf("%s. Request %X-%x. You help %s (u%d@example.com). %s", f.date(), f.Uint32(), f.Uint32(), f.name(), f.IntN(99),
			[]string{"Summarise the ticket in one line.", "Translate the ticket for the back office."}[site])
	}},
	"a long shared preamble": {3, func(f filler, site int) string {
		return preamble + prose(1, 40) + "\n" + []string{"Classify the message by urgency.", "Draft a reply.", "Extract every amount as JSON."}[site] + " Today is " + f.date()
	}},
	"a shared preamble and no imperative": {2, func(f filler, site int) string {
		return preamble + "Caller: " + f.name() + "\n" + []string{
			"This desk deals with lost cards, stolen cards and blocked accounts.", "Mortgage questions end up here, along with everything about interest.",
		}[site]
	}},
	"a new document each time, unmarked": {2, func(f filler, site int) string {
		return prose(f.Int(), 20) + "\n" + []string{"Answer from the text above and nothing else.", "List the risks that the text above mentions."}[site]
	}},
	"a few documents, shared and unmarked": {2, func(f filler, site int) string {
		return []string{"Answer using the excerpt below.", "Find the errors in the following page."}[site] + "\n\n" + prose(2+f.IntN(4), 12)
	}},
	"two documents in tags": {2, func(f filler, site int) string {
		return preamble + "<search_results>\nReturn the form. " + prose(f.IntN(2), 9) + "\n</search_results>\n" + []string{"Cite the sources.", "Rank them by date."}[site]
	}},
	"documents under a heading": {2, func(f filler, site int) string {
		return preamble + "## Context\n" + prose(f.IntN(30), 2) + "\n## Task\n" + []string{"Write a summary.", "Suggest three questions."}[site]
	}},
	"a name that is not masked": {1, func(f filler, _ int) string { return "You are helping " + f.word() + " with an order." }},
	"an optional instruction": {2, func(f filler, site int) string {
		return preamble + f.one("", "Offer the premium line.\n", "Offer the premium line.\n") + []string{"Resolve the complaint, then write a note.", "Review the loan for risks."}[site]
	}},
	"roles that differ in a word and bring their own rules": {6, func(f filler, site int) string {
		return "For " + f.name() + ".\nYou staff the " + strings.Fields("loan card fraud tax cash vault")[site] + " desk of the bank.\n" +
			"It " + prose(100+site, 6) + "\nContext:\n" + strings.ReplaceAll(prose(f.Int(), 4), "\n", " ")
	}},
	"many roles, and documents that are not marked": {20, func(f filler, site int) string {
		return "Today is " + f.date() + ".\nYou staff desk " + fmt.Sprint(site) + " of the " + strings.Repeat("o", site+2) + " office.\n" +
			"It " + prose(100+site, 6) + "\n" + prose(f.IntN(5000), 2)
	}},
	"a task that the user writes": {1, func(f filler, _ int) string {
		return preamble + "Write " + f.word() + " " + f.word() + " " + f.word() + " " + f.word() + "."
	}},
	"a slash written in several ways": {1, func(f filler, _ int) string {
		return "You book tours. Offer " + f.one("in-person/virtual", "in-person / virtual", `in-person\/virtual`) + " visits to every prospect."
	}},
	"each customer's settings": {2, func(f filler, site int) string {
		return preamble + []string{"Book the meeting.", "Summarise the call for the manager."}[site] + "\n\nCustomer settings:\n- Tone: " + f.one("formal", "warm and brief") + "\n- " +
			f.one("Ask for the date of the move before anything else.", "Offer the spring discount to all who write in.")
	}},
	"each customer's rule": {1, func(f filler, _ int) string {
		return preamble + prose(1, 6) + "\n" + f.one("Always mention the spring discount.", "Never discuss what other banks charge.", "Do not book meetings on weekends.")
	}},
	"German": {2, func(f filler, site int) string {
		return "Du bist der freundliche Assistent einer kleinen Bank und sprichst mit " + f.name() + ". Heute ist der " + f.date() + ".\n" + []string{
			"Fasse die Nachricht in zwei kurzen Sätzen zusammen und bleibe dabei immer sachlich.", "Übersetze die Nachricht ins Englische, ohne etwas zu ändern oder wegzulassen, und zwar wörtlich.",
		}[site]
	}},
	"Chinese": {2, func(f filler, site int) string {
		return fmt.Sprintf("你是银行的客服助手。订单号是%d。", f.IntN(1e6)) + []string{"请用一句话总结客户的问题。", "把下面的消息翻译成英文。"}[site]
	}},
}

func TestPromptsAreGroupedBySiteAndMatchItsTemplate(t *testing.T) {
	for name, family := range families {
		for _, perSite := range []int{12, 300} {
			t.Run(fmt.Sprint(name, "/", perSite), func(t *testing.T) {
				f := filler{rand.New(rand.NewPCG(uint64(perSite), 1))}
				sketches, calls, siteOf := NewSketches(), map[uint64]int{}, map[uint64]int{}
				prompts := make([][]string, family.sites)
				for i := range perSite * family.sites {
					site := i % family.sites
					prompts[site] = append(prompts[site], family.make(f, site))
					key := sketches.Add(prompts[site][i/family.sites], false)
					calls[key], siteOf[key] = calls[key]+1, site
				}
				groups := sketches.Groups(calls)
				if len(groups) != family.sites {
					t.Fatalf("%d groups, want %d", len(groups), family.sites)
				}
				for _, group := range groups {
					if slices.ContainsFunc(group.Keys, func(key uint64) bool { return siteOf[key] != siteOf[group.Keys[0]] }) {
						t.Fatal("a group mixes sites")
					}
				}
				for site := range family.sites {
					learned := Learn("", prompts[site][:12])
					pattern := Compile(learned)
					own := pattern.Fit(Prepare(family.make(f, site), false))
					if other := pattern.Fit(Prepare(family.make(f, (site+1)%family.sites), false)); own == 0 || family.sites > 1 && other > 0 {
						t.Errorf("%q fits its own prompt by %d and another site's by %d", learned, own, other)
					}
				}
			})
		}
	}
}

func TestACutPromptJoinsItsTemplate(t *testing.T) {
	sketches, whole := NewSketches(), preamble+"Draft a reply. "+prose(1, 30)
	groups := sketches.Groups(map[uint64]int{
		sketches.Add(whole, false): 5, sketches.Add(whole[:230], true): 5, sketches.Add("Translate this to French.", false): 1,
	})
	if len(groups) != 2 || Compile(whole).Fit(Prepare(whole[:230], true)) == 0 {
		t.Errorf("%d groups", len(groups))
	}
}

func TestLearn(t *testing.T) {
	first := Learn("", []string{
		"At 2026-03-03; 3 open. Help Ada Lin with 9f3a-77.\n<doc id=\"1\">\nBoots go back free\n</doc>\nBe brief.",
		"At 2026-04-11; 12 open. Help Bo Chen with 01bc-9e.\n<doc id=\"2\">\nTents: no returns\n</doc>\nBe brief.",
	})
	if want := "At {date}; {number} open. Help {text} with {id}.\n<doc id=\"{number}\">\n{text}\n</doc>\nBe brief."; first != want {
		t.Errorf("got %q", first)
	}
	later := Learn(first, []string{"At 2027-01-01; 4 open. Help Eve with 77aa-01.\n<doc id=\"3\">\nHats\n</doc>\nBe kind."})
	if want := strings.Replace(first, "brief", "{text}", 1); later != want {
		t.Errorf("got %q", later)
	}
}

func TestWhatIsPersonalIsASlot(t *testing.T) {
	const form = `Reply as JSON: {"urgent": false}`
	for prompt, want := range map[string]string{
		"Patient record: {'name': 'Ana Ruiz', 'has': ['asthma']}\n" + form: "Patient record: {text}\n" + form,
		"Be kind.\n{\"n\": \"Ana\",\n \"dx\": \"asthma\"}":                 "Be kind.\n{text}",
		"Be kind.\nDOB: 14/03/1961\nCondition: asthma":                     "Be kind.\nDOB: {birth_date}\nCondition: {text}",
		"<patient>Ana, asthma</patient>":                                   "<patient>\n{text}\n</patient>",
		"Memories:\n- Ana has asthma\n\nAnswer briefly.":                   "Memories:\n{text}\n\nAnswer briefly.",
		"You work for Harbour Outdoors. Write a note for Ana Ruiz.":        "You work for Harbour Outdoors. Write a note for {name}.",
		"Current user: Ana": "Current user: {name}",
	} {
		got := Impersonal(Learn("", []string{prompt}), true)
		if got != want || Impersonal(got, true) != got {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestSlotsInEachLanguage(t *testing.T) {
	for _, slot := range []string{"{name}", "{}", "{0}", "{user.name!r}", "${user?.name}", "{{ name }}", "#{name}", "%s", "%(name)s", "%[1]v", `\(name)`, "$name", "<%= name %>"} {
		pattern := Compile("Greet " + slot + " and ask about the order.")
		if pattern.Fit(Prepare("Greet my friend bob and ask about the order.", false)) == 0 || pattern.Fit(Prepare("Greet bob and cancel his card.", false)) > 0 {
			t.Errorf("%s is not read as a slot", slot)
		}
	}
}

func FuzzTemplates(f *testing.F) {
	f.Add(preamble+"<doc>a</doc> {date}", "Context: 你好 12.\n\n# Task\nWrite %s", "You help bob.")
	f.Fuzz(func(t *testing.T, a, b, c string) {
		sketches, calls, grouped := NewSketches(), map[uint64]int{}, 0
		for i, prompt := range []string{a, b, c, a + b, b + c} {
			calls[sketches.Add(prompt, i == 2)] += i + 1
		}
		for _, group := range sketches.Groups(calls) {
			grouped += len(group.Keys)
		}
		if grouped != len(calls) {
			t.Fatalf("%d of %d prompts are in a group", grouped, len(calls))
		}
		Compile(Impersonal(Learn(c, []string{a, b}), true)).Fit(Prepare(a, false))
	})
}
