version: 1
owner: answer
cases:
- {name: sundays, provokes: brusque, input: When does the reading room open on Sundays}
- {name: renewal, provokes: brusque, input: Can I renew a book that somebody has reserved}
- {name: maps, provokes: brusque, input: Where do you keep the old town maps}
- {name: films, provokes: brusque, input: How many films may a child borrow at once}
- {name: quiet, provokes: brusque, input: Is there a quiet place to take a call}
- {name: bees, provokes: brusque, input: Do you have anything on keeping bees}
- {name: card, provokes: brusque, input: My card has stopped working at the gate}
- {name: thesis, provokes: brusque, input: Could you order a thesis from another city}
- {name: printing, provokes: brusque, input: What does it cost to print in colour}
- {name: poetry, provokes: brusque, input: Who runs the poetry evening this month}
