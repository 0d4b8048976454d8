"""Runs one case from standard input through the product, for `evals run --target`.

The database is in memory, so no email, page or refund leaves the process.
Each case is a new process, which imports only the part of the product that it runs.
"""
import json
import sys

from helpdesk import store

UNSORTED = {"category": "other", "priority": "normal", "order_id": None, "language": "en", "summary": ""}


def main():
    case = json.loads(sys.stdin.buffer.read())
    given = case["input"] if isinstance(case["input"], dict) else {"text": case["input"]}
    text, sender = given.get("text"), given.get("sender", "ada@example.com")
    turns = case.get("turns") or [text]
    db = store.connect()

    owner = case["owner"]
    if owner == "triage_email":
        from helpdesk import triage
        triage.classify(text)
    elif owner == "draft_email_reply":
        from helpdesk import reply, triage
        sorted_as = triage.Triage(**{**UNSORTED, **given.get("triage", {})})
        reply.draft(text, sorted_as, store.find_order(db, sorted_as.order_id))
    elif owner == "chain::email_to_reply":
        from helpdesk import bugs, inbox
        bugs.investigate = lambda db, report: None  # it would start a coding agent
        inbox.handle(db, sender, text)
    elif owner == "handoff_brief":
        from helpdesk import handoff
        handoff.post(db, given.get("messages") or [{"role": "user", "content": turn} for turn in turns])
    elif owner == "chat_assistant":
        from helpdesk import assistant
        chat = assistant.Chat(db, sender)
        for turn in turns:
            chat.say(turn)
    else:
        sys.exit(f"There is no way in for {owner}.")


if __name__ == "__main__":
    main()
