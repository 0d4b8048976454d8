package cli

import (
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"runtime"
	"time"

	"github.com/pkg/browser"
)

// openBrowser shows a URL, or the file at an absolute path, if anyone could see it. The caller has
// said where the page is, so failing to start a browser does not fail the command.
func openBrowser(env *Env, page string) {
	noDisplay := runtime.GOOS == "linux" && env.Getenv("DISPLAY") == "" && env.Getenv("WAYLAND_DISPLAY") == ""
	if noDisplay || env.Getenv("SSH_CONNECTION") != "" || env.Getenv("CI") != "" {
		return
	}
	if filepath.IsAbs(page) { // browser.OpenFile would leave a # or % in the path unescaped
		page = (&url.URL{Scheme: "file", Path: path.Join("/", filepath.ToSlash(page))}).String()
	}
	browser.Stdout, browser.Stderr = nil, nil
	opened := make(chan error, 1)
	go func() { opened <- browser.OpenURL(page) }()
	select {
	case err := <-opened:
		if err != nil {
			fmt.Fprintf(env.Stderr, "No browser could be started (%v); open the page yourself.\n", err)
		}
	case <-time.After(time.Second): // some launchers return only when the browser does
	}
}
