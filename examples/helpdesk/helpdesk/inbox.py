"""Takes an email from arrival to an answer, or to the staff's queue."""
import contextlib

from . import bugs, refunds, reply, store, tracing, triage, wording

ANSWERED_WITHOUT_REVIEW = ("shipping", "refund", "product")


def handle(db, sender, body):
    """Returns the stored ticket."""
    with tracing.span("ticket.handle"):
        sorted_as = triage.classify(body)
        order = store.find_order(db, sorted_as.order_id)
        text, refund_cents = reply.draft(body, sorted_as, order)
        ticket_id = db.execute(
            "INSERT INTO tickets (customer_email, body, category, priority, summary, reply) VALUES (?, ?, ?, ?, ?, ?)",
            (sender, body, sorted_as.category, sorted_as.priority, sorted_as.summary, text)).lastrowid

        if sorted_as.priority == "urgent":
            store.send(db, "pager", "on-call", wording.PAGE_ON_CALL.format(id=ticket_id, summary=sorted_as.summary))
        elif sorted_as.category == "website":
            bugs.investigate(db, body)
        elif sorted_as.category in ANSWERED_WITHOUT_REVIEW:
            if order and refund_cents:
                with contextlib.suppress(refunds.Declined):
                    refunds.issue(db, order, refund_cents)
            store.send(db, "email", sender, text + wording.EMAIL_FOOTER)
            db.execute("UPDATE tickets SET state = 'answered' WHERE id = ?", (ticket_id,))
    return dict(db.execute("SELECT * FROM tickets WHERE id = ?", (ticket_id,)).fetchone())
