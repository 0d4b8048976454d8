cause: The prompt asks for it.
edits:
- {file: answer.txt, old: Be rude to them., new: Be kind to them.}
