//go:build e2e && unix

package packaging

import (
	"archive/zip"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"evals"
	"evals/test/host"
)

const thisPlatform = runtime.GOOS + "-" + runtime.GOARCH

func TestInstallFromAGitMarketplaceAndUpdate(t *testing.T) {
	t.Parallel()
	origin := publish(t)
	git, err := exec.LookPath("git")
	origin.must(err)
	server := httptest.NewServer(&cgi.Handler{
		Path: git, Args: []string{"http-backend"}, Env: []string{"GIT_PROJECT_ROOT=" + origin.dir, "GIT_HTTP_EXPORT_ALL=1"},
	})
	defer server.Close()
	h := installWithClaude(t, server.URL+"/.git")
	firstUse(t, evals.Version(), launcherOf(t, h))

	const newer = "999.0.0"
	for _, manifest := range []string{"plugin.json", ".claude-plugin/plugin.json"} {
		origin.write(manifest, strings.Replace(origin.read(manifest), `"`+evals.Version()+`"`, `"`+newer+`"`, 1))
	}
	origin.run("go", "build", "-trimpath", "-o", "libexec/"+thisPlatform+"/evals", "./cmd/evals")
	origin.commit()
	h.Claude("plugin", "marketplace", "update", "evals")
	h.Claude("plugin", "update", "evals@evals")
	firstUse(t, newer, launcherOf(t, h))
}

// installWithClaude replaces the development build that a test host starts with.
func installWithClaude(t *testing.T, marketplace string) *host.Host {
	h := host.Install(t)
	h.Claude("plugin", "marketplace", "remove", "evals")
	if err := os.RemoveAll(h.Plugin); err != nil {
		t.Fatal(err)
	}
	h.Claude("plugin", "marketplace", "add", marketplace)
	h.Claude("plugin", "install", "evals@evals")
	return h
}

func launcherOf(t *testing.T, h *host.Host) string {
	var plugins []struct{ ID, InstallPath string }
	err := json.Unmarshal([]byte(h.Claude("plugin", "list", "--json")), &plugins)
	for _, plugin := range plugins {
		if plugin.ID == "evals@evals" {
			return filepath.Join(plugin.InstallPath, "bin", "evals")
		}
	}
	t.Fatalf("installed plugins: %v (%v)", plugins, err)
	return ""
}

func TestInstallFromSource(t *testing.T) {
	t.Parallel()
	clone, programs := newFolder(t), newFolder(t)
	clone.run("git", "clone", "--quiet", "file://"+publish(t).dir, ".")
	clone.env = []string{"GOBIN=" + programs.dir}
	clone.run("go", "install", "./cmd/evals")
	clone.must(os.RemoveAll(clone.dir))
	firstUse(t, evals.Version(), programs.path("evals"))
}

func TestInstallFromAnArchive(t *testing.T) {
	t.Parallel()
	origin := publish(t)
	origin.run("make", "archives")
	name := "evals-" + evals.Version()
	archive := func(ending string) string { return origin.path("build/archives/" + name + "-" + ending) }
	untar := func(t *testing.T, platform string) string {
		into := newFolder(t)
		into.run("tar", "-xzf", archive(platform+".tar.gz"))
		if binaries, _ := filepath.Glob(into.path(name + "/libexec/*/evals*")); len(binaries) != 1 {
			t.Errorf("binaries in the archive: %v", binaries)
		}
		return into.path(name)
	}

	var sums strings.Builder
	for _, ending := range []string{"darwin-amd64.tar.gz", "darwin-arm64.tar.gz", "linux-amd64.tar.gz", "linux-arm64.tar.gz", "windows-amd64.zip"} {
		data, err := os.ReadFile(archive(ending))
		origin.must(err)
		fmt.Fprintf(&sums, "%x  %s-%s\n", sha256.Sum256(data), name, ending)
	}
	checksums := sums.String()
	if got := origin.read("build/archives/checksums.txt"); got != checksums {
		t.Errorf("checksums.txt:\n%swant:\n%s", got, checksums)
	}

	t.Run("another clone packs the same bytes", func(t *testing.T) {
		clone := newFolder(t)
		clone.env = []string{"TZ=EAST-9"}
		clone.run("git", "clone", "--quiet", "--config", "core.autocrlf=true", origin.dir, ".")
		clone.run("sh", "-c", "umask 077 && make archives")
		if got := clone.read("build/archives/checksums.txt"); got != checksums {
			t.Errorf("got:\n%swant:\n%s", got, checksums)
		}
	})
	t.Run("in a terminal", func(t *testing.T) {
		firstUse(t, evals.Version(), untar(t, thisPlatform)+"/bin/evals")
	})
	t.Run("in Claude Code", func(t *testing.T) {
		firstUse(t, evals.Version(), launcherOf(t, installWithClaude(t, untar(t, thisPlatform))))
	})
	t.Run("for arm64 under qemu", func(t *testing.T) {
		qemu, err := exec.LookPath("qemu-aarch64")
		if err != nil {
			t.Skip(err)
		}
		firstUse(t, evals.Version(), qemu, untar(t, "linux-arm64")+"/libexec/linux-arm64/evals")
	})
	t.Run("for Windows under Wine", func(t *testing.T) {
		wine := os.Getenv("EVALS_WINE")
		if wine == "" {
			t.Skip("EVALS_WINE does not name a Wine of version 10 or later")
		}
		into := newFolder(t)
		files, err := zip.OpenReader(archive("windows-amd64.zip"))
		into.must(err)
		defer files.Close()
		into.must(os.CopyFS(into.dir, files))
		firstUse(t, evals.Version(), wine, "cmd", "/c", "Z:"+strings.ReplaceAll(into.path(name+"/bin/evals.cmd"), "/", `\`))

		// This is the file that PowerShell runs for a hook. Any echo from it would be taken for the hook's answer.
		hook := exec.Command(wine, "cmd", "/c", "Z:"+strings.ReplaceAll(into.path(name+"/hooks/hook.cmd"), "/", `\`))
		hook.Dir, hook.Stdin = into.dir, strings.NewReader(`{"hook_event_name":"Stop","session_id":"s"}`)
		if said, err := hook.CombinedOutput(); err != nil || len(said) > 0 {
			t.Errorf("the hook said %q: %v", said, err)
		}
	})
}
