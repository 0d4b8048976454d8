version: 1
owner: chain::visit
cases:
- {name: lost, provokes: ordinary, input: {text: I have lost my umbrella, steps: [sort, answer]}}
