#!/bin/sh
# Builds the five shipped binaries into build/libexec, the same bytes on any machine.
# A plain build is about 19 MB. Three things bring it under the limit; docs/architecture.md has the figures.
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

# 1. While any code can look a method up by name, the linker keeps every exported method. Two libraries
# can, and we need it of neither: the values that a check sees have no methods, and schema messages only
# fill in names. So we build with copies that lack those calls. CI runs our tests against the copies too.
lean() {
	module=$1 copy=build/lean/${1##*/}
	shift
	go mod download "$module"
	cp -R "$(go list -m -f '{{.Dir}}' "$module")" "$copy"
	chmod -R u+w "$copy"
	[ -f "$copy/go.mod" ] || echo "module $module" >"$copy/go.mod"
	go mod edit -replace "$module=./$copy" build/lean/go.mod
	while [ $# -gt 0 ]; do
		"$(go env GOROOT)/bin/gofmt" -w -r "$2" "$copy/$1"
		shift 2
	done
}
no_method_of_value='x.MethodByName(y) -> reflect.ValueOf(y).MethodByName("")'
no_method_of_type='x.MethodByName(y) -> reflect.TypeOf(y).MethodByName("")'
lean github.com/expr-lang/expr \
	builtin/lib.go "$no_method_of_value" \
	vm/runtime/runtime.go "$no_method_of_value" \
	vm/runtime/runtime.go 'x.Method(y) -> x.MethodByName("")' \
	checker/info.go "$no_method_of_type" \
	compiler/compiler.go "$no_method_of_type" \
	checker/nature 'x.Method(y) -> reflect.Method{}'
lean github.com/xeipuuv/gojsonschema errors.go 'tpl.Execute(x, y) -> fillIn(x, s, y)' errors.go 'tpl.Parse(x) -> unparsed(tpl)'
cat >build/lean/gojsonschema/fill.go <<'GO'
package gojsonschema

import (
	"bytes"
	"fmt"
	"strings"
	"text/template"
)

func unparsed(t *template.Template) (*template.Template, error) { return t, nil }

func fillIn(out *bytes.Buffer, message string, details ErrorDetails) error {
	var pairs []string
	for key, value := range details {
		pairs = append(pairs, "{{."+key+"}}", fmt.Sprint(value))
	}
	_, err := strings.NewReplacer(pairs...).WriteString(out, message)
	return err
}
GO

# 2. Only the packages that hold the inner loops are compiled with inlining.
set -- -gcflags=all=-l
for package in runtime internal/runtime/... internal/abi internal/bytealg internal/byteorder internal/stringslite sync sync/atomic \
	math/bits unicode unicode/utf8 cmp bytes strings regexp gopkg.in/yaml.v3 github.com/go-json-experiment/json/jsontext \
	github.com/go-json-experiment/json/internal/... github.com/expr-lang/expr/vm \
	evals/pkg/loose evals/pkg/call evals/pkg/traces evals/pkg/ingest/template evals/pkg/redact evals/pkg/yamldoc evals/pkg/scan/syntax; do
	set -- "$@" "-gcflags=$package="
done

# 3. HTTP/2 is left out: every server that we speak to also speaks HTTP/1.1.
for platform in $platforms; do
	folder=build/libexec/$platform
	GOOS=${platform%-*} GOARCH=${platform#*-} go build -modfile build/lean/go.mod -trimpath -buildvcs=false \
		-tags nethttpomithttp2 -ldflags='-s -w -funcalign=8' "$@" -o "$folder/" ./cmd/evals
	bytes=$(($(cat "$folder"/* | wc -c)))
	echo "$platform: $bytes bytes"
	if [ "$bytes" -gt "$max_bytes" ]; then
		echo "that is over the limit of $max_bytes" >&2
		exit 1
	fi
done
