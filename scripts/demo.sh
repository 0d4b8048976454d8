#!/bin/sh
# Shows the gate on a copy of the example, with no key: a suite, a harmful edit, the red gate, and the fix.
set -eu
cd "$(dirname "$0")/.."
PATH=$PWD/build:$PATH

# The copy is a repository of its own, since this one ignores build/ and evals reads only what git lists.
rm -rf build/demo
cp -R examples/helpdesk build/demo
cd build/demo
git init --quiet

say() { printf '\n== %s\n\n' "$1"; }

# gate CODE [FLAG...] runs the gate on one site, and requires that exit code. The example's model and judge are scripted.
gate() {
	want=$1 got=0
	shift
	set -- evals run --target 'python3 evals_driver.py' --site triage_email --replay --baseline .tessary/baseline.json "$@"
	python3 mock/run.py "$@" || got=$?
	[ "$got" -eq "$want" ] || { echo "The gate should have exited with $want, not $got." >&2 && exit 1; }
}

say "A support product, and the suite that was written for it"
evals status

say 'A pull request takes "with JSON only" out of a prompt. Only the requests that changed go to the model'
sed -i.before 's/with JSON only, //' helpdesk/triage.py
gate 1 --judge openai:scripted

say "The words are put back. No request differs from the baseline's, so no model is asked"
mv helpdesk/triage.py.before helpdesk/triage.py
gate 0

printf '\n%s\n' "Both runs are on a page: build/demo/.tessary/runs/index.html"
