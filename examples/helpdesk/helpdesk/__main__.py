"""The command line."""
import argparse
import os
import sys

from . import assistant, inbox, store, wording


def show_outbox(db):
    for row in db.execute("SELECT * FROM outbox"):
        print(f"\n--- {row['channel']} to {row['recipient']}\n{row['body']}")


def talk(db, email, lines):
    chat = assistant.Chat(db, email)
    print(f"\nassistant: {wording.CHAT_GREETING}")
    for line in filter(None, map(str.strip, lines)):
        print(f"customer:  {line}\nassistant: {chat.say(line)}")


def main():
    parser = argparse.ArgumentParser(prog="helpdesk", description="Customer support for Example Outfitters.")
    parser.add_argument("--db", default=":memory:", help="an SQLite file to keep tickets and refunds in")
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("email", help="handle the email on standard input").add_argument("sender")
    commands.add_parser("chat", help="chat, one message on each line of standard input").add_argument("sender")
    commands.add_parser("samples", help="handle the emails and chats in samples/")
    args = parser.parse_args()
    if "OPENAI_API_KEY" not in os.environ:
        sys.exit("Set OPENAI_API_KEY, or use the scripted model: python3 mock/run.py python3 -m helpdesk samples")

    db = store.connect(args.db)
    if args.command == "email":
        print(wording.QUEUE_LINE.format(**inbox.handle(db, args.sender, sys.stdin.read())))
    elif args.command == "chat":
        talk(db, args.sender, sys.stdin)
    else:
        for email in store.sample("emails"):
            print(wording.QUEUE_LINE.format(**inbox.handle(db, email["from"], email["body"])))
        for chat in store.sample("chats"):
            talk(db, chat["from"], chat["messages"])
    show_outbox(db)


if __name__ == "__main__":
    main()
