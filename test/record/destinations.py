"""Calls the vendors' own addresses with each client that is installed."""
import _socket
import asyncio
import json
import os
import urllib.request
from importlib.util import find_spec

look_up = _socket.getaddrinfo


def offline(host, *args, **options):
    if host not in ("127.0.0.1", b"127.0.0.1"):
        raise OSError("offline")
    return look_up(host, *args, **options)


_socket.getaddrinfo = offline
body = {"model": "m", "max_tokens": 9, "messages": [{"role": "user", "content": "Where is ORD-7?"}]}
headers = {"Authorization": os.environ["OPENAI_API_KEY"]}


def post(url):
    return urllib.request.urlopen(urllib.request.Request(url, json.dumps(body).encode(), headers)).read()


print("urllib answered", bool(post("https://api.openai.com/v1/chat/completions")))
if find_spec("requests"):
    import requests

    print("requests answered", requests.post("https://api.x.ai/v1/chat/completions", json=body, headers=headers, timeout=9).ok)
if find_spec("openai"):
    import openai

    print("openai answered", len(list(openai.OpenAI().chat.completions.create(**body, stream=True))))
    azure = openai.AsyncAzureOpenAI(azure_endpoint="https://shop.openai.azure.com", api_key=headers["Authorization"], api_version="1")
    print("azure answered", asyncio.run(azure.chat.completions.create(**body)).model)
if find_spec("anthropic"):
    import anthropic

    print("anthropic answered", anthropic.Anthropic().messages.create(**body).model)
    print("async anthropic answered", asyncio.run(anthropic.AsyncAnthropic().messages.create(**body)).model)
try:
    post("https://bedrock-runtime.us-east-1.amazonaws.com/model/m/converse")
except OSError as error:
    print(error)
os.environ["OPENAI_BASE_URL"] = "https://gateway.example/v1"  # as a dotenv file would
print("the gateway answered", bool(post(os.environ["OPENAI_BASE_URL"] + "/chat/completions")))
