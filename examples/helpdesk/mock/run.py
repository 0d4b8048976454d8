"""Runs a command against the scripted model and agent, with no key and no network.

    python3 mock/run.py COMMAND...
"""
import json
import os
import shlex
import subprocess
import sys
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import replies


class Model(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        answer = replies.answer(request)
        message, finish_reason = {"role": "assistant", "content": answer}, "stop"
        if isinstance(answer, list):
            calls = [{"id": f"call_{len(request['messages'])}_{n}", "type": "function",
                      "function": {"name": name, "arguments": json.dumps(arguments)}}
                     for n, (name, arguments) in enumerate(answer)]
            message, finish_reason = {"role": "assistant", "content": None, "tool_calls": calls}, "tool_calls"
        body = json.dumps({
            "object": "chat.completion",
            "model": "scripted",
            "choices": [{"index": 0, "message": message, "finish_reason": finish_reason}],
            "usage": {"prompt_tokens": len(str(request["messages"])) // 4, "completion_tokens": len(str(answer)) // 4},
        }).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


def install_agent(folder):
    command = [sys.executable, str(Path(__file__).resolve().with_name("agent.py"))]
    Path(folder, "claude.cmd").write_text("@" + subprocess.list2cmdline(command))
    script = Path(folder, "claude")
    script.write_text(f"#!/bin/sh\nexec {shlex.join(command)}\n")
    script.chmod(0o755)


def main():
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    with ThreadingHTTPServer(("127.0.0.1", 0), Model) as server, tempfile.TemporaryDirectory() as tools:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        install_agent(tools)
        return subprocess.call(sys.argv[1:], env={
            **os.environ,
            "OPENAI_BASE_URL": f"http://127.0.0.1:{server.server_port}/v1",
            "OPENAI_API_KEY": "scripted",
            "PATH": tools + os.pathsep + os.environ["PATH"],
            "no_proxy": "127.0.0.1",
        })


if __name__ == "__main__":
    sys.exit(main())
