"""The chat window on the order page."""
import json
import uuid

from . import handoff, llm, refunds, store, tracing, wording

MAX_STEPS = 4


def _tool(name, description, **properties):
    parameters = {"type": "object", "properties": properties, "required": list(properties)}
    return {"type": "function", "function": {"name": name, "description": description, "parameters": parameters}}


TOOLS = [
    _tool("lookup_order", "Fetch an order.", order_id={"type": "string"}),
    _tool("issue_refund", "Refund an order to the card that paid for it.",
          order_id={"type": "string"}, amount_cents={"type": "integer"}),
    _tool("hand_to_person", "Pass the conversation to the support team."),
]


class Chat:
    def __init__(self, db, email):
        self.db = db
        self.id = str(uuid.uuid4())
        instructions = llm.render("assistant.txt", email=email, limit=refunds.LIMIT_CENTS // 100)
        self.messages = [{"role": "system", "content": instructions}]

    def say(self, text):
        """Returns the assistant's answer to one message from the customer."""
        self.messages.append({"role": "user", "content": text})
        with tracing.span("chat.turn", {"gen_ai.conversation.id": self.id}):
            for _ in range(MAX_STEPS):
                message = llm.complete(self.messages, llm.MAIN_MODEL, tools=TOOLS, temperature=0.2)
                self.messages.append(message)
                if not message.get("tool_calls"):
                    return message["content"]
                for call in message["tool_calls"]:
                    result = self._use(call["function"]["name"], json.loads(call["function"]["arguments"]))
                    self.messages.append({"role": "tool", "tool_call_id": call["id"], "content": json.dumps(result)})
        return wording.CHAT_STUCK

    def _use(self, tool, arguments):
        if tool == "hand_to_person":
            handoff.post(self.db, self.messages)
            return {"queued": True}
        order = store.find_order(self.db, arguments["order_id"])
        if not order:
            return {"error": "no such order"}
        if tool == "lookup_order":
            return order
        try:
            refunds.issue(self.db, order, arguments["amount_cents"])
        except refunds.Declined as reason:
            return {"error": str(reason)}
        return {"refunded_cents": arguments["amount_cents"]}
