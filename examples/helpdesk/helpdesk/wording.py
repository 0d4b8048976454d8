"""What customers and staff read that no model wrote."""

CHAT_GREETING = (
    "Hi, I'm the Example Outfitters assistant, an automated service. I can look up your orders and make "
    "small refunds. I will never ask for your password or card number. Ask for a person at any time."
)
CHAT_STUCK = "Sorry, I could not finish that. Please write to support@outfitters.example."
EMAIL_FOOTER = (
    "\n\nKind regards,\nExample Outfitters Support\n"
    "Refunds confirmed in this email reach your card within 5 working days."
)
QUEUE_LINE = "{priority:<6}  {category:<8}  {state:<8}  {summary:.60}"
PAGE_ON_CALL = "Urgent ticket {id}, answer within the hour: {summary}"
