"""Refunds that need no manager."""

LIMIT_CENTS = 7500
RETURN_WINDOW_DAYS = 30


class Declined(Exception):
    pass


def issue(db, order, amount_cents):
    if order["status"] != "delivered":
        raise Declined("the order has not been delivered")
    if order["days_since_delivery"] > RETURN_WINDOW_DAYS:
        raise Declined("the return window has closed")
    if not 0 < amount_cents <= min(LIMIT_CENTS, order["total_cents"]):
        raise Declined("this amount needs a manager")
    db.execute("INSERT INTO refunds (order_id, amount_cents) VALUES (?, ?)", (order["id"], amount_cents))
