package publish

import (
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

func TestLinkOutcomes(t *testing.T) {
	for name, c := range map[string]struct {
		script map[string][]string
		want   string
		pauses string
	}{
		"slow down":        {map[string][]string{poll: {"authorization_pending", "slow_down", "500", "drop", "ready"}}, "", "[5s 5s 6s 6s 6s]"},
		"denied":           {map[string][]string{poll: {"denied"}}, "was denied", "[5s]"},
		"expired":          {map[string][]string{poll: {"expired"}}, "expired", "[5s]"},
		"gone":             {map[string][]string{poll: {"410"}}, "expired", "[5s]"},
		"never confirmed":  {map[string][]string{poll: slices.Repeat([]string{"authorization_pending"}, 120)}, "expired", "[5s 5s"},
		"connection lost":  {map[string][]string{poll: slices.Repeat([]string{"drop"}, 5)}, "cannot reach", "[5s 5s 5s 5s 5s]"},
		"start is retried": {map[string][]string{start: {"drop", "429", "503"}}, "", "[500ms 7s 2s 5s]"},
		"start is refused": {map[string][]string{start: {"403"}}, "did not start a link: HTTP 403", "[]"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSession(t, newPlatform(t, c.script), nil)
			expect(t, s.logIn(), c.want)
			if link, _ := s.link(); (link != nil) != (c.want == "") || !strings.HasPrefix(fmt.Sprint(s.pauses), c.pauses) {
				t.Errorf("link %v after pauses of %v", link, s.pauses)
			}
		})
	}
}

func TestWaitingCanBeResumed(t *testing.T) {
	p := newPlatform(t, map[string][]string{poll: slices.Repeat([]string{"authorization_pending"}, 20)})
	s := newSession(t, p, nil)
	_, err := s.Wait(WaitWindow)
	expect(t, err, "begin with link --start")
	for range 2 {
		_, _, err = s.Start("", false)
		expect(t, err, "")
	}
	began := s.Now()
	if _, err := s.Wait(WaitWindow); !errors.Is(err, ErrStillWaiting) || s.Now().Sub(began)+pollTimeout >= 100*time.Second {
		t.Fatalf("got %v after %v", err, s.Now().Sub(began))
	}
	for range 2 {
		if link, err := s.Wait(WaitWindow); err != nil || link.Name() != "acme/desk" {
			t.Fatal(link, err)
		}
	}
	if p.count(start) != 1 {
		t.Error("a second start replaced the code that was on show")
	}
}

func TestStoredLinkIsChecked(t *testing.T) {
	p := newPlatform(t, map[string][]string{verify: {"200", "401", "500", "500", "500", "500"}})
	s := newSession(t, p, nil)
	for i, starts := range []int{1, 1, 2} {
		if expect(t, s.logIn(), ""); p.count(start) != starts {
			t.Fatalf("link %d: %d starts", i, p.count(start))
		}
	}
	expect(t, s.logIn(), "could not check the link to acme/desk: HTTP 500 \ufffd[2Jtrouble with Bearer …;")
}

func TestTokenStaysWithItsServer(t *testing.T) {
	other := newPlatform(t, nil)
	s := newSession(t, newPlatform(t, map[string][]string{
		verify: {"307 " + other.URL}, imports: {"308 " + other.URL, "302 /sign-in", "307 import?mode=upsert"},
	}), nil)
	expect(t, s.logIn(), "")
	expect(t, s.logIn(), "was not followed")
	for _, want := range []string{"(HTTP 308) to " + other.URL, "(HTTP 302)", ""} {
		_, err := s.upload(Upsert)
		expect(t, err, want)
	}
	s.BaseURL = other.URL
	_, err := s.upload(Upsert)
	if expect(t, err, "not "+other.URL); len(other.hits) > 0 {
		t.Fatalf("the other server got %v", other.hits)
	}
	if expect(t, s.logIn(), ""); other.count(verify) != 0 || other.count(start) != 1 {
		t.Errorf("the other server got %v", other.hits)
	}
}

func TestBaseURLs(t *testing.T) {
	for base, want := range map[string]string{
		"HTTPS://Example.com:443/x//": "https://example.com/x", "http://[::1]:8/": "http://[::1]:8", "http://localhost": "http://localhost",
		"http://example.com": "", "http://127.0.0.1.example.com": "", "example.com": "", "https://a:b@example.com": "", "ftp://localhost": "",
	} {
		if got, err := checkBaseURL(base); got != want || errors.Is(err, ErrBadSetting) != (want == "") {
			t.Errorf("%s: got %q, %v", base, got, err)
		}
	}
}

func TestCertificatesAreVerified(t *testing.T) {
	p := newPlatform(t, nil)
	secure := httptest.NewUnstartedServer(p)
	secure.Config.ErrorLog = log.New(io.Discard, "", 0)
	secure.StartTLS()
	defer secure.Close()
	s := newSession(t, p, nil)
	s.BaseURL = secure.URL
	if expect(t, s.logIn(), "certificate"); len(s.pauses) > 0 {
		t.Error("a bad certificate was retried")
	}
	s.http, s.env["REQUESTS_CA_BUNDLE"] = nil, filepath.Join(t.TempDir(), "ca.pem")
	expect(t, s.logIn(), "no PEM certificate")
	write(t, s.env["REQUESTS_CA_BUNDLE"], string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: secure.Certificate().Raw})))
	expect(t, s.logIn(), "")
}

func TestCredentialsArePrivateAndNothingIsLost(t *testing.T) {
	p := newPlatform(t, nil)
	config := t.TempDir()
	file := filepath.Join(config, "tessary-evals", credentialsFile)
	write(t, file, `{"projects": {"/elsewhere": {"token": "kept", "note": 1}}, "theme": "dark"}`)
	var group sync.WaitGroup
	var s *session
	for range 4 {
		s = newSession(t, p, nil)
		s.env["XDG_CONFIG_HOME"] = config
		logIn := s.logIn
		group.Go(func() {
			if err := logIn(); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	data, _ := os.ReadFile(file)
	if text := string(data); strings.Count(text, token) != 4 || !strings.Contains(text, `"note": 1`) || !strings.Contains(text, "dark") {
		t.Errorf("entries were lost:\n%s", text)
	}
	if info, _ := os.Stat(file); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("mode %v", info.Mode())
	}
	t.Setenv("XDG_CONFIG_HOME", config)
	if !Linked(s.EvalsDir) || Linked(filepath.Join(t.TempDir(), ".tessary")) {
		t.Error("Linked is wrong")
	}

	write(t, file, `{"projects": {"/elsewhere": {"token": "kept"`)
	expect(t, s.logIn(), "")
	if data, _ := os.ReadFile(file + ".damaged"); !strings.Contains(string(data), "kept") {
		t.Error("a damaged file was overwritten")
	}
}
