"""Has a coding agent look into complaints about the website."""
import json
import os
import shutil
import subprocess

from . import llm, store, tracing


def investigate(db, report):
    prompt = llm.render("investigate.txt", report=report)
    with tracing.span("ticket.investigate"):
        with tracing.model_span("anthropic", "sonnet", [{"role": "user", "content": prompt}]) as attributes:
            done = subprocess.run(
                [shutil.which("claude") or "claude", "-p", "--model", "sonnet", "--tools", "Read,Grep,Glob",
                 "--max-turns", "12", "--output-format", "json"],
                input=prompt, cwd=os.environ.get("STOREFRONT_CHECKOUT", "."),
                capture_output=True, encoding="utf-8", timeout=300, check=True)
            result = json.loads(done.stdout)
            note, usage = result["result"].strip(), result["usage"]
            attributes.update(tracing.reply_attributes(
                {"role": "assistant", "content": note}, "stop", usage["input_tokens"], usage["output_tokens"]))
    if note.endswith("VERDICT: bug"):
        store.send(db, "bug_tracker", "storefront", note)
    return note
