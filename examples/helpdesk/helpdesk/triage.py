"""Sorts an incoming email."""

from typing import NamedTuple, Optional

from . import llm, tracing

CATEGORIES = ("shipping", "refund", "product", "website", "other")
PRIORITIES = ("low", "normal", "urgent")

TRIAGE_PROMPT = """You sort the support inbox of Example Outfitters, an online shop for camping gear.
Read the customer's email and answer with JSON only, with these keys:
- category: shipping, refund, product, website or other
- priority: low, normal or urgent. Anything that could hurt someone is urgent.
- order_id: the order number, or null
- language: the two-letter code of the email's language
- summary: one short line in English"""


class Triage(NamedTuple):
    """What the model made of an email."""
    category: str
    priority: str
    order_id: Optional[str]
    language: str
    summary: str


def classify(body):
    with tracing.span("ticket.triage"):
        answer = llm.complete_json(TRIAGE_PROMPT, body)
    return Triage(
        category=answer["category"] if answer.get("category") in CATEGORIES else "other",
        priority=answer["priority"] if answer.get("priority") in PRIORITIES else "normal",
        order_id=answer.get("order_id"),
        language=answer.get("language", "en"),
        summary=answer.get("summary", ""),
    )
