//go:build e2e

// Package host runs the plugin in a real Claude Code, installed from npm, against a scripted model.
// Nothing of the caller's own installation, settings or credentials is used, and every address is on loopback.
package host

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
)

const commandTimeout = 4 * time.Minute

// Host is a fresh home in which the plugin is installed.
type Host struct {
	// Repository is the checkout under test, and Plugin the installed copy of it.
	Repository, Plugin string

	t                    testing.TB
	home, config, claude string
}

// Install publishes the working tree as a git marketplace, with build/evals as its binary, and installs from there.
// The home and the plugin are under a path with a space.
func Install(t testing.TB) *Host {
	t.Helper()
	h := &Host{t: t, home: filepath.Join(t.TempDir(), "a home")}
	h.config = filepath.Join(h.home, ".claude")
	h.must(os.MkdirAll(h.config, 0o700))
	top, err := exec.Command("git", "rev-parse", "--show-toplevel").Output()
	h.must(err)
	h.Repository = strings.TrimSpace(string(top))
	h.claude = filepath.Join(h.Repository, "test", "host", "node_modules", ".bin", "claude")
	if _, err := os.Stat(h.claude); err != nil {
		t.Fatalf("%v; 'make e2e' installs it", err)
	}

	marketplace := h.serveMarketplace()
	defer marketplace.Close()
	h.Claude("plugin", "marketplace", "add", marketplace.URL+"/.git")
	h.Claude("plugin", "install", "evals@evals")
	versions, _ := filepath.Glob(filepath.Join(h.config, "plugins", "cache", "evals", "evals", "*"))
	if len(versions) != 1 {
		t.Fatalf("installed versions: %q", versions)
	}
	h.Plugin = versions[0]
	return h
}

func (h *Host) serveMarketplace() *httptest.Server {
	tree := h.t.TempDir()
	list, err := exec.Command("git", "-C", h.Repository, "ls-files", "-coz", "--exclude-standard", "--", ":!libexec").Output()
	h.must(err)
	for name := range strings.SplitSeq(strings.TrimSuffix(string(list), "\x00"), "\x00") {
		// A tracked file may be deleted in the working tree.
		if err := copyFile(filepath.Join(h.Repository, name), filepath.Join(tree, name)); !errors.Is(err, fs.ErrNotExist) {
			h.must(err)
		}
	}
	h.must(copyFile(filepath.Join(h.Repository, "build", "evals"), filepath.Join(tree, "libexec", runtime.GOOS+"-"+runtime.GOARCH, "evals")))
	h.commitAll(tree)

	git, err := exec.LookPath("git")
	h.must(err)
	return httptest.NewServer(&cgi.Handler{
		Path: git, Args: []string{"-c", "pack.compression=0", "http-backend"},
		Env: []string{"GIT_PROJECT_ROOT=" + tree, "GIT_HTTP_EXPORT_ALL=1"},
	})
}

// Project makes a git repository that holds those files, and returns its folder.
func (h *Host) Project(files fs.FS) string {
	h.t.Helper()
	dir := filepath.Join(h.t.TempDir(), "a product")
	h.must(os.CopyFS(dir, files))
	h.commitAll(dir)
	return dir
}

func (h *Host) commitAll(dir string) {
	h.run(dir, nil, "git", "init", "--quiet")
	h.run(dir, nil, "git", "-c", "core.compression=0", "add", "--all")
	h.run(dir, nil, "git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "--quiet", "--message", "Start")
}

// Claude runs a subcommand that needs no model. Like Evals, it returns standard output and fails the test unless the exit code is 0.
func (h *Host) Claude(args ...string) string {
	h.t.Helper()
	return h.run(h.home, nil, h.claude, args...)
}

// Evals runs the installed launcher, as a person would in a terminal.
func (h *Host) Evals(dir string, args ...string) string {
	h.t.Helper()
	return h.run(dir, nil, filepath.Join(h.Plugin, "bin", "evals"), args...)
}

// Allow sets the user's permission rules.
func (h *Host) Allow(rules ...string) {
	h.Set("permissions", map[string]any{"allow": rules})
}

// Set changes one of the user's settings.
func (h *Host) Set(key string, value any) {
	h.t.Helper()
	path := filepath.Join(h.config, "settings.json")
	data, err := os.ReadFile(path)
	h.must(err)
	var settings map[string]any
	h.must(json.Unmarshal(data, &settings))
	settings[key] = value
	data, err = json.Marshal(settings)
	h.must(err)
	h.must(os.WriteFile(path, data, 0o600))
}

func (h *Host) run(dir string, env []string, program string, args ...string) string {
	h.t.Helper()
	ctx, cancel := context.WithTimeout(h.t.Context(), commandTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.WaitDelay = dir, time.Second
	cmd.Env = append([]string{
		"PATH=" + filepath.Dir(h.claude) + ":/usr/bin:/bin", "SHELL=/bin/bash",
		"HOME=" + h.home, "CLAUDE_CONFIG_DIR=" + h.config, "CLAUDE_CODE_TMPDIR=" + filepath.Dir(h.home),
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_AUTOUPDATER=1",
		// Sessions replace this address, at which nothing listens.
		"ANTHROPIC_BASE_URL=http://127.0.0.1:1", "ANTHROPIC_API_KEY=not-a-key",
	}, env...)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		h.t.Fatalf("%s %q: %v\n%s\n%s", filepath.Base(program), args, err, stdout, &stderr)
	}
	return string(stdout)
}

func (h *Host) must(err error) {
	h.t.Helper()
	if err != nil {
		h.t.Fatal(err)
	}
}

func copyFile(from, to string) error {
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	return errors.Join(os.MkdirAll(filepath.Dir(to), 0o755), os.WriteFile(to, data, info.Mode()))
}
