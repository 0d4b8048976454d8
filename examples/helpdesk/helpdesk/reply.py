"""Drafts the answer to an email."""
import json
import re
from pathlib import Path

from . import llm, refunds, tracing

ARTICLES = Path(__file__).parent / "articles"
EXCERPT_CHARS = 400
REFUND_LINE = re.compile(r"^REFUND: (\d+)\.(\d\d)$", re.MULTILINE)


def draft(body, triage, order):
    """Returns the email's text, and the refund it grants in cents."""
    article = ARTICLES / f"{triage.category}.txt"
    context = "\n\n".join([
        f"Topic: {triage.summary}\nReply in language: {triage.language}",
        f"Order record: {json.dumps(order)}",
        "Help article: " + (article.read_text(encoding="utf-8").strip() if article.exists() else "none"),
        f"Customer's email: {body[:EXCERPT_CHARS]}",
    ])
    messages = [
        {"role": "system", "content": llm.render("reply.txt", limit=refunds.LIMIT_CENTS // 100)},
        {"role": "user", "content": context},
    ]
    with tracing.span("ticket.draft_reply"):
        text = llm.complete(messages, llm.MAIN_MODEL, temperature=0.4, max_tokens=300)["content"]
    granted = REFUND_LINE.search(text)
    return REFUND_LINE.sub("", text).strip(), int(granted[1] + granted[2]) if granted else 0
