package journeys

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

func init() { scriptCommands["platform"] = platform }

// platform [FAILING] starts a hosted platform on loopback that confirms every link, and answers 404 to paths that end in FAILING.
func platform(ts *testscript.TestScript, _ bool, args []string) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if len(args) > 0 && strings.HasSuffix(r.URL.Path, args[0]) {
			http.NotFound(w, r)
			return
		}
		fmt.Fprintf(w, `{"data": {"device_code": "d", "user_code": "WXYZ-42", "verification_uri_complete": "http://%s/confirm", "interval": 1,
			"status": "ready", "token": "t", "org_slug": "acme", "project_slug": "desk", "runId": "r1", "totalEntries": 1}}`, r.Host)
	}))
	ts.Defer(server.Close)
	ts.Setenv("EVALS_PLATFORM_URL", server.URL)
	ts.Setenv("XDG_CONFIG_HOME", ts.MkAbs("config"))
	ts.Setenv("CI", "1") // no browser
}
