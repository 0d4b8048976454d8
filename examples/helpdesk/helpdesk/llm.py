"""The client for any OpenAI-compatible API."""
import json
import os
import urllib.request
from pathlib import Path
from string import Template

from . import tracing

FAST_MODEL = "gpt-4.1-mini"
MAIN_MODEL = "gpt-4.1"


def render(template, **values):
    text = (Path(__file__).parent / "prompts" / template).read_text(encoding="utf-8")
    return Template(text).substitute(values).strip()


def complete(messages, model, **options):
    """Returns the assistant's message."""
    base_url = os.environ.get("OPENAI_BASE_URL", "https://api.openai.com/v1")
    request = urllib.request.Request(
        base_url.rstrip("/") + "/chat/completions",
        data=json.dumps({"model": model, "messages": messages, **options}).encode(),
        headers={"Authorization": "Bearer " + os.environ["OPENAI_API_KEY"], "Content-Type": "application/json"},
    )
    with tracing.model_span("openai", model, messages) as attributes:
        with urllib.request.urlopen(request, timeout=30) as response:
            body = json.load(response)
        choice, usage = body["choices"][0], body.get("usage", {})
        attributes.update(tracing.reply_attributes(
            choice["message"], choice["finish_reason"], usage.get("prompt_tokens"), usage.get("completion_tokens")))
    return choice["message"]


def complete_json(instructions, text):
    """Returns the object that the model wrote, or an empty one."""
    messages = [{"role": "system", "content": instructions}, {"role": "user", "content": text}]
    message = complete(messages, FAST_MODEL, temperature=0, max_tokens=200)
    try:
        return json.loads(message["content"])
    except ValueError:
        return {}
