"""Stands in for the coding agent's command line."""
import json
import sys

import replies

prompt = sys.stdin.buffer.read().decode()
note = replies.investigation(prompt)
print(json.dumps({"result": note, "usage": {"input_tokens": len(prompt) // 4, "output_tokens": len(note) // 4}}))
