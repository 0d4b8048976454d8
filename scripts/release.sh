#!/bin/sh
# Builds the five shipped binaries into build/libexec, the same bytes on any machine.
set -eu
cd "$(dirname "$0")/.."

platforms="linux-amd64 linux-arm64 darwin-amd64 darwin-arm64 windows-amd64"

# All that reaches the bytes of a binary is set here, so the caller's environment does not.
GOTOOLCHAIN=$(sed -n 's/^toolchain //p' go.mod)
export GOTOOLCHAIN CGO_ENABLED=0 GOFLAGS=-mod=readonly GOAMD64=v1 GOARM64=v8.0 GOEXPERIMENT='' GOFIPS140=off GOWORK=off

rm -rf build/libexec
for platform in $platforms; do
	GOOS=${platform%-*} GOARCH=${platform#*-} go build -trimpath -buildvcs=false -ldflags='-s -w' -o "build/libexec/$platform/" ./cmd/evals
	echo "$platform: $(($(cat "build/libexec/$platform"/* | wc -c))) bytes"
done

# The libraries' licences ask that their notices go with a binary.
{
	echo "These binaries hold the Go runtime and the libraries below."
	printf '\n==== Go\n\n'
	cat "$(go env GOROOT)/LICENSE"
	for platform in $platforms; do
		GOOS=${platform%-*} go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}}{{end}}{{end}}' ./cmd/evals
	done | LC_ALL=C sort -u | while read -r module; do
		printf '\n==== %s\n\n' "$module"
		find "$(go list -m -f '{{.Dir}}' "$module")" -maxdepth 1 \( -name 'LICENSE*' -o -name 'NOTICE*' \) | LC_ALL=C sort | while read -r file; do
			cat "$file"
		done
	done
} >build/libexec/NOTICES.txt
