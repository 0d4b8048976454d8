#!/bin/sh
# Runs make with the given targets as a newcomer would: in a fresh clone of HEAD, under a path with a space,
# with an empty home, and with only Go, make, git, Python 3 and basic POSIX utilities on the PATH.
set -eu
cd "$(dirname "$0")/.."

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/bin" "$scratch/home"
ln -s "$(go env GOROOT)/bin/go" "$scratch/bin/"
for program in make git sh awk basename cat chmod cmp cp cut date diff dirname env find grep head ln ls mkdir mv \
	readlink rm sed sleep sort tail touch tr uname wc; do
	ln -s "$(command -v "$program")" "$scratch/bin/"
done
ln -s "$(python3 -c 'import sys; print(sys.executable)')" "$scratch/bin/python3"
git clone --quiet . "$scratch/a clone"

# Go keeps its settings and caches, which only spare it downloads and compiling.
GOENV=$(go env GOENV) GOCACHE=$(go env GOCACHE) GOPATH=$(go env GOPATH) HOME=$scratch/home PATH=$scratch/bin \
	make -C "$scratch/a clone" "$@"
