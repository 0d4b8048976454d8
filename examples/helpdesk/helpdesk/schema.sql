CREATE TABLE IF NOT EXISTS orders (
    id TEXT PRIMARY KEY CHECK (id GLOB 'ORD-[0-9][0-9][0-9][0-9]'),
    customer_email TEXT NOT NULL,
    item TEXT NOT NULL,
    total_cents INTEGER NOT NULL,
    status TEXT NOT NULL CHECK (status IN ('packing', 'in_transit', 'delivered')),
    days_since_delivery INTEGER,
    staff_note TEXT NOT NULL
);

CREATE TABLE IF NOT EXISTS tickets (
    id INTEGER PRIMARY KEY,
    customer_email TEXT NOT NULL,
    body TEXT NOT NULL,
    category TEXT NOT NULL CHECK (category IN ('shipping', 'refund', 'product', 'website', 'other')),
    priority TEXT NOT NULL CHECK (priority IN ('low', 'normal', 'urgent')),
    summary TEXT NOT NULL,
    reply TEXT,
    state TEXT NOT NULL DEFAULT 'open' CHECK (state IN ('open', 'answered'))
);

CREATE TABLE IF NOT EXISTS refunds (
    id INTEGER PRIMARY KEY,
    order_id TEXT NOT NULL REFERENCES orders (id),
    amount_cents INTEGER NOT NULL CHECK (amount_cents > 0)
);

CREATE TABLE IF NOT EXISTS outbox (
    id INTEGER PRIMARY KEY,
    channel TEXT NOT NULL CHECK (channel IN ('email', 'team_chat', 'pager', 'bug_tracker')),
    recipient TEXT NOT NULL,
    body TEXT NOT NULL
);
