id: sort
shape: draft
system_prompt: Decide which department should deal with the visitor, and name only that.
