"""Tells the support team about a chat that needs a person."""
from . import llm, store, tracing

HANDOFF_PROMPT = """A support chat is being passed to a person. Brief them, so that the customer need not repeat anything.
Answer with JSON only: {"problem": "...", "already_done": "...", "mood": "calm" or "upset"}.
Leave out contact and payment details."""

MAX_POST_CHARS = 280


def post(db, messages):
    transcript = "\n".join(f"{m['role']}: {m['content']}" for m in messages if m["role"] in ("user", "assistant") and m["content"])
    with tracing.span("chat.handoff"):
        note = llm.complete_json(HANDOFF_PROMPT, transcript)
    room = "#support-leads" if note.get("mood") == "upset" else "#support"
    text = f"{note.get('problem', 'A customer is waiting.')} So far: {note.get('already_done', 'nothing')}"
    store.send(db, "team_chat", room, text[:MAX_POST_CHARS])
