"""Spans, appended as OTLP/JSON lines to the file named by HELPDESK_TRACES."""
import contextlib
import contextvars
import json
import os
import secrets
import time

_current = contextvars.ContextVar("span", default=None)


@contextlib.contextmanager
def span(name, attributes=None):
    parent = _current.get()
    attributes = dict(attributes or {})
    record = {
        "traceId": parent["traceId"] if parent else secrets.token_hex(16),
        "spanId": secrets.token_hex(8),
        "parentSpanId": parent["spanId"] if parent else "",
        "name": name,
        "startTimeUnixNano": str(time.time_ns()),
    }
    token = _current.set(record)
    try:
        yield attributes
    except Exception as error:
        record["status"] = {"code": 2, "message": str(error)}
        attributes["error.type"] = type(error).__name__
        raise
    finally:
        _current.reset(token)
        record["endTimeUnixNano"] = str(time.time_ns())
        _export({**record, "attributes": _encode(attributes)})


def model_span(provider, model, messages):
    return span(f"chat {model}", {
        "gen_ai.operation.name": "chat",
        "gen_ai.provider.name": provider,
        "gen_ai.request.model": model,
        "gen_ai.input.messages": json.dumps([_message(m) for m in messages]),
    })


def reply_attributes(message, finish_reason, tokens_in, tokens_out):
    return {
        "gen_ai.output.messages": json.dumps([{**_message(message), "finish_reason": finish_reason}]),
        "gen_ai.response.finish_reasons": [finish_reason],
        "gen_ai.usage.input_tokens": tokens_in,
        "gen_ai.usage.output_tokens": tokens_out,
    }


def _message(message):
    if message["role"] == "tool":
        part = {"type": "tool_call_response", "id": message["tool_call_id"], "response": message["content"]}
        return {"role": "tool", "parts": [part]}
    parts = [{"type": "text", "content": message["content"]}] if message.get("content") else []
    parts += [{"type": "tool_call", "id": call["id"], **call["function"]} for call in message.get("tool_calls") or []]
    return {"role": message["role"], "parts": parts}


def _value(value):
    if isinstance(value, list):
        return {"arrayValue": {"values": [_value(item) for item in value]}}
    return {"intValue" if isinstance(value, int) else "stringValue": str(value)}


def _encode(attributes):
    return [{"key": key, "value": _value(value)} for key, value in attributes.items() if value is not None]


def _export(record):
    path = os.environ.get("HELPDESK_TRACES")
    if not path:
        return
    batch = {
        "resource": {"attributes": _encode({"service.name": "helpdesk"})},
        "scopeSpans": [{"scope": {"name": "helpdesk.tracing"}, "spans": [record]}],
    }
    with open(path, "a", encoding="utf-8") as out:
        out.write(json.dumps({"resourceSpans": [batch]}, separators=(",", ":")) + "\n")
