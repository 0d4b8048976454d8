//go:build deps

package evals

// Holds the chosen libraries in go.mod until the packages that use them exist.
import (
	_ "github.com/chromedp/chromedp"
	_ "github.com/expr-lang/expr"
	_ "github.com/google/go-cmp/cmp"
	_ "github.com/pkg/browser"
	_ "github.com/xeipuuv/gojsonschema"
	_ "golang.org/x/text/encoding/unicode"
	_ "google.golang.org/protobuf/encoding/protowire"
	_ "pgregory.net/rapid"
)
