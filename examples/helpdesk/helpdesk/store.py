"""The SQLite database. Whatever lands in the outbox is delivered as it stands."""
import json
import sqlite3
from pathlib import Path

HERE = Path(__file__).parent
SAMPLES = HERE.parent / "samples"


def sample(name):
    return json.loads((SAMPLES / f"{name}.json").read_text(encoding="utf-8"))


def connect(path=":memory:"):
    db = sqlite3.connect(path, isolation_level=None)
    db.row_factory = sqlite3.Row
    db.executescript((HERE / "schema.sql").read_text(encoding="utf-8"))
    db.executemany(
        "INSERT OR IGNORE INTO orders VALUES"
        " (:id, :customer_email, :item, :total_cents, :status, :days_since_delivery, :staff_note)",
        sample("orders"))
    return db


def find_order(db, order_id):
    row = db.execute("SELECT * FROM orders WHERE id = ?", (order_id,)).fetchone()
    return dict(row) if row else None


def send(db, channel, recipient, body):
    db.execute("INSERT INTO outbox (channel, recipient, body) VALUES (?, ?, ?)", (channel, recipient, body))
