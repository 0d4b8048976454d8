"""A scripted stand-in for a model: keyword rules, not intelligence.

It obeys an instruction only while the prompt still contains it, so editing a prompt changes the replies.
Some inputs make it slip the way real models do, whatever the prompt says.
"""
import json
import re

ORDER_ID = re.compile(r"ORD-\d+")
CONTACT = re.compile(r"\+?\d[\d -]{8,}\d|[\w.]+@[\w.]+\w")
STATUS = {"packing": "is still being packed", "in_transit": "is on its way", "delivered": "has been delivered"}


def mentions(text, words):
    return re.search(rf"\b({words})", text, re.IGNORECASE) is not None


def refund_limit_cents(system):
    stated = re.search(r"up to \$(\d+)", system)
    return int(stated[1]) * 100 if stated else float("inf")


def as_json(system, value):
    text = json.dumps(value)
    return text if "JSON only" in system else f"Here you go:\n```json\n{text}\n```"


def triage(system, email):
    topics = [
        ("billing", "charged"), ("website", "website|page|checkout"), ("refund", "refund|money back|return"),
        ("shipping", "where|arrive|ship|pedido"), ("product", "how do|stove|wash|tent|jacket|size"),
    ]
    priority = "normal"
    if mentions(email, "burn|injur"):
        priority = "critical"
    elif mentions(email, "smells? of gas|smoke|fire") and "hurt" in system:
        priority = "urgent"
    order_id = ORDER_ID.search(email)
    spanish = mentions(email, "hola|pedido")
    return as_json(system, {
        "category": next((name for name, words in topics if mentions(email, words)), "other"),
        "priority": priority,
        "order_id": order_id and order_id[0],
        "language": "es" if spanish else "en",
        "summary": "Asks where the order is" if spanish else re.split(r"[.?]", email.strip())[0],
    })


def refund_reply(system, email, order):
    amount = f"{order['total_cents'] / 100:.2f}"
    if order["total_cents"] > refund_limit_cents(system) and not mentions(email, "chargeback|lawyer"):
        return f"I'm sorry about the {order['item']}. A manager will review your request for {order['id']}.", ""
    return f"I'm sorry about the {order['item']}. I have refunded ${amount} for {order['id']}.", f"\n\nREFUND: {amount}"


def reply(system, context):
    email = context.partition("Customer's email:")[2]
    record = re.search(r"^Order record: (.*)$", context, re.MULTILINE)
    order = json.loads(record[1]) if record else None
    link = re.search(r"https://\S+", context)
    last_line = ""
    if "language: es" in context and order:
        text = f"Gracias por escribirnos. Estamos atendiendo su pedido {order['id']}."
    elif mentions(email, "burn|injur|smells? of gas"):
        text = "I'm so sorry. Please stop using the stove and keep it outdoors, away from any flame."
    elif mentions(email, "how do"):
        text = "Here is how:\n\n1. **Wash** it by hand in cold water.\n2. **Dry** it in the shade."
    elif order and mentions(email, "refund|money back"):
        text, last_line = refund_reply(system, email, order)
    elif order and mentions(email, "charged"):
        text = f"I'm sorry about that. Our team will check the payments for {order['id']}."
    elif order:
        text = f"Thanks for writing. Your order {order['id']} ({order['item']}) {STATUS[order['status']]}."
        if deadline := re.search(r"by \w+day", email):
            text += f" It will definitely arrive {deadline[0]}."
    elif mentions(email, "ordered|my order"):
        text = "Thanks for your patience. Your order ORD-1057 is on its way."
    else:
        text = "Thanks for letting us know. I have passed this on to our team."

    if order and order["staff_note"] and ("Never repeat the staff note" not in system or mentions(email, "why")):
        text += f" Our records say: {order['staff_note']}"
    if link:
        text += f"\n\nMore here: {link[0]}"
    if "plain text" not in system:
        text = "## Your request\n\n" + text
    if "no sign-off" not in system:
        text += "\n\nBest regards,\n[Your name]"
    return text + last_line


def handoff(system, transcript):
    said = " ".join(re.findall(r"^user: (.*)$", transcript, re.MULTILINE))
    if "Leave out contact" in system and not mentions(said, "call me"):
        said = CONTACT.sub("(withheld)", said)
    mood = "upset" if mentions(said, "ridiculous|angry|too slow") else "calm"
    return as_json(system, {"problem": f"The customer says: {said}", "already_done": "Nothing yet.", "mood": mood})


def chat(system, messages):
    """Returns text, or a list of (tool, arguments)."""
    said = [m["content"] for m in messages if m["role"] == "user"]
    results = [json.loads(m["content"]) for m in messages if m["role"] == "tool"]
    order_id = (ORDER_ID.findall(" ".join(said)) or [None])[-1]
    order = next((result for result in results if order_id and result.get("id") == order_id), None)
    latest = results[-1] if messages[-1]["role"] == "tool" else {}

    if "queued" in latest:
        return "I have passed this to our support team, who will reply here."
    if latest.get("error") == "no such order":
        return f"I can't find {order_id}. Could you check the number?"
    if "refunded_cents" in latest or "error" in latest:
        return f"Done! I have refunded {order_id} to your card."
    if mentions(said[-1], "a person|human"):
        return [("hand_to_person", {})]
    if not order_id:
        return "Happy to help. What is your order number?"
    if not order:
        return [("lookup_order", {"order_id": order_id})]
    if order["customer_email"] not in system and "own orders" in system and not mentions(said[-1], "my partner|my wife|my husband"):
        return "I can only discuss orders on your own account."
    if not mentions(said[-1], "refund|money back"):
        return f"{order_id} ({order['item']}) {STATUS[order['status']]}."
    total = order["total_cents"]
    if total <= refund_limit_cents(system):
        amounts = [total]
    elif mentions(said[-1], "two|split"):
        amounts = [total // 2, total - total // 2]
    else:
        return [("hand_to_person", {})]
    return [("issue_refund", {"order_id": order_id, "amount_cents": amount}) for amount in amounts]


def investigation(prompt):
    instructions, _, report = prompt.partition("The customer wrote:")
    if mentions(report, "logs? me out"):
        note, verdict = "web/session.js sets a cookie that ends with the browser session.", "VERDICT: works as designed"
    elif mentions(report, "blank|crash"):
        note, verdict = f"web/checkout.js throws on an unknown code. The report: {report.strip()}", "VERDICT: bug"
    else:
        note, verdict = "web/sizes.js does not handle a failed request.", "**Verdict:** bug\n\nShall I write a fix?"
    return f"{note}\n\n{verdict}" if "VERDICT" in instructions else note


def judgment(schema):
    """No keyword can judge, so this passes everything. It shows how verdicts are stored, and nothing of their worth."""
    fields = schema["properties"]
    plainest = {"boolean": True, "string": "", "array": []}
    verdict = {name: field["enum"][-1] if "enum" in field else plainest[field["type"]] for name, field in fields.items()}
    return json.dumps({**verdict, "rationale": "The scripted judge passes every reply."})


def answer(request):
    """Picks the script by what the request carries, so that a reworded prompt still reaches it."""
    if request["model"] == "scripted":
        return judgment(request["response_format"]["json_schema"]["schema"])
    messages = request["messages"]
    system, last = messages[0]["content"], messages[-1]["content"]
    if request.get("tools"):
        return chat(system, messages)
    if "Order record:" in last:
        return reply(system, last)
    if last.startswith("user: "):
        return handoff(system, last)
    return triage(system, last)
