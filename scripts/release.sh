#!/bin/sh
# Builds the five shipped binaries into build/libexec, the same bytes on any machine.
# Three things bring a plain build under the limit; docs/architecture.md has the figures.
set -eu
cd "$(dirname "$0")/.."

platforms="linux-amd64 linux-arm64 darwin-amd64 darwin-arm64 windows-amd64"
max_bytes=14000000

# All that reaches the bytes of a binary is set here, so the caller's environment does not.
GOTOOLCHAIN=$(sed -n 's/^toolchain //p' go.mod)
export GOTOOLCHAIN CGO_ENABLED=0 GOFLAGS=-mod=readonly GOAMD64=v1 GOARM64=v8.0 GOEXPERIMENT='' GOFIPS140=off GOWORK=off

rm -rf build/libexec build/lean
mkdir -p build/lean
cp go.mod go.sum build/lean/

# 1. Two libraries are built from copies, edited so that the linker can drop what we do not use. go.sum pins the
# text that is edited, and CI runs our tests against the copies too.
lean() {
	copy=build/lean/${1##*/}
	go mod download "$1"
	cp -R "$(go list -m -f '{{.Dir}}' "$1")" "$copy"
	chmod -R u+w "$copy"
	[ -f "$copy/go.mod" ] || echo "module $1" >"$copy/go.mod"
	go mod edit -replace "$1=./$copy" build/lean/go.mod
}
rewrite() { "$(go env GOROOT)/bin/gofmt" -w -r "$2" "$copy/$1"; }
edit() { sed "$2" "$copy/$1" >"$copy/edited" && mv "$copy/edited" "$copy/$1"; }

# While any code can look a method up by name, every exported method is kept. The values that a check sees have none.
lean github.com/expr-lang/expr
no_method_of_value='x.MethodByName(y) -> reflect.ValueOf(y).MethodByName("")'
no_method_of_type='x.MethodByName(y) -> reflect.TypeOf(y).MethodByName("")'
rewrite builtin/lib.go "$no_method_of_value"
rewrite vm/runtime/runtime.go "$no_method_of_value"
rewrite vm/runtime/runtime.go 'x.Method(y) -> x.MethodByName("")'
rewrite checker/info.go "$no_method_of_type"
rewrite compiler/compiler.go "$no_method_of_type"
rewrite checker/nature 'x.Method(y) -> reflect.Method{}'

# Each of 32 error types has its own copy of 14 methods. We tell errors apart by Type(), so one type will do.
lean github.com/xeipuuv/gojsonschema
edit errors.go '/^[[:space:]]*ResultErrorFields$/d; s/^func newError(/&kind interface{}, /; s/switch err.(type)/switch kind.(type)/'
edit result.go 's/addInternalError(err ResultError/addInternalError(kind interface{}/; s/newError(err/err := new(ResultErrorFields); newError(kind, err/'
# text/template looks methods up by name too, and these messages only fill in names.
edit errors.go '/^import (/,/^}/d; /^func formatErrorDescription/,/^}/d'
edit schema.go '/"text.template"/d; /ErrorTemplateFuncs/d'
cat >"$copy/fill.go" <<'GO'
package gojsonschema

import (
	"fmt"
	"strings"
)

func formatErrorDescription(message string, details ErrorDetails) string {
	var pairs []string
	for key, value := range details {
		pairs = append(pairs, "{{."+key+"}}", fmt.Sprint(value))
	}
	return strings.NewReplacer(pairs...).Replace(message)
}
GO

# 2. Most packages are compiled for size: with no inlining, and no second, on-stack version of each append.
# The usual settings stay for those that hold the inner loops.
inner_loops="runtime internal/runtime/... internal/abi internal/bytealg internal/byteorder internal/stringslite sync sync/atomic
	math/bits unicode unicode/utf8 cmp bytes strings regexp gopkg.in/yaml.v3 github.com/go-json-experiment/json/jsontext
	github.com/go-json-experiment/json/internal/... github.com/expr-lang/expr/vm
	evals/pkg/loose evals/pkg/call evals/pkg/traces evals/pkg/ingest/template evals/pkg/redact evals/pkg/yamldoc
	evals/pkg/scan/syntax evals/pkg/scan/project evals/pkg/scan/words"
# The name of a generic function spells out its types. Past the length of a hash, the hash is used.
short_names=-d=maxshapelen=64
set -- "-gcflags=all=$short_names -l -d=variablemakethreshold=0"
for package in $inner_loops; do
	set -- "$@" "-gcflags=$package=$short_names"
done

# 3. HTTP/2 is left out: every server that we speak to also speaks HTTP/1.1.
for platform in $platforms; do
	folder=build/libexec/$platform
	GOOS=${platform%-*} GOARCH=${platform#*-} go build -modfile build/lean/go.mod -trimpath -buildvcs=false \
		-tags nethttpomithttp2 -ldflags='-s -w -funcalign=4' "$@" -o "$folder/" ./cmd/evals
	bytes=$(($(cat "$folder"/* | wc -c)))
	echo "$platform: $bytes bytes"
	if [ "$bytes" -gt "$max_bytes" ]; then
		echo "that is over the limit of $max_bytes" >&2
		exit 1
	fi
done

# The libraries' licences ask that their notices go with a binary.
{
	echo "These binaries hold the Go runtime and the libraries below. scripts/release.sh lists our changes to expr and gojsonschema."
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
