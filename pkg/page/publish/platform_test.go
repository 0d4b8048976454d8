package publish

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

const (
	token   = "issued-by-the-test"
	start   = "POST /auth/link/start"
	poll    = "POST /auth/link/poll"
	verify  = "GET /api/orgs/acme/projects/desk/pipeline"
	imports = "POST /api/orgs/acme/projects/desk/import"
	rows    = "POST /api/orgs/acme/projects/desk/traces/upload"
)

// platform checks each request against the wire protocol, and answers from a script.
type platform struct {
	*httptest.Server
	t *testing.T

	mutex sync.Mutex
	// script holds the next answers of each endpoint: a status code, a poll's status, "drop", or "307 URL".
	script map[string][]string
	hits   map[string]int
	// files holds the parts of the last upload to each endpoint.
	files map[string]map[string]string
}

func newPlatform(t *testing.T, script map[string][]string) *platform {
	p := &platform{t: t, script: script, hits: map[string]int{}, files: map[string]map[string]string{}}
	p.Server = httptest.NewServer(p)
	t.Cleanup(func() {
		p.Close()
		for endpoint, left := range p.script {
			if len(left) > 0 {
				t.Errorf("%s was never asked for %v", endpoint, left)
			}
		}
	})
	return p
}

func (p *platform) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	endpoint := r.Method + " " + r.URL.Path
	p.hits[endpoint]++
	if err := p.inspect(endpoint, r); err != nil {
		p.t.Errorf("%s: %v", endpoint, err)
	}
	answer := ""
	if next := p.script[endpoint]; len(next) > 0 {
		answer, p.script[endpoint] = next[0], next[1:]
	}
	word, target, _ := strings.Cut(answer, " ")
	switch code, _ := strconv.Atoi(word); {
	case answer == "drop":
		panic(http.ErrAbortHandler)
	case target != "":
		http.Redirect(w, r, target, code)
	case code != 0:
		w.Header().Set("Retry-After", map[int]string{http.StatusTooManyRequests: "7"}[code])
		http.Error(w, "\x1b[2Jtrouble with "+r.Header.Get("Authorization"), code)
	default:
		fmt.Fprintf(w, `{"data": {"device_code": "device-7", "user_code": "WXYZ", "verification_uri_complete": "%s/confirm", "interval": 5,
			"status": %q, "token": %q, "org_slug": "acme", "project_slug": "desk", "runId": "r1", "totalEntries": 2}}`, p.URL, cmp.Or(answer, "ready"), token)
	}
}

func (p *platform) inspect(endpoint string, r *http.Request) error {
	if r.Header.Get("X-Tessary-Client") != "evals-cli" || !regexp.MustCompile(`^tessary-evals/\d\S* \(\+https://evals.tessary.ai\)$`).MatchString(r.UserAgent()) {
		return fmt.Errorf("wrong client headers: %v", r.Header)
	}
	if got := r.Header.Get("Authorization"); got != map[bool]string{true: "Bearer " + token}[strings.Contains(endpoint, "/api/")] {
		return fmt.Errorf("wrong authorization %q", got)
	}
	switch endpoint {
	case verify:
		return nil
	case start, poll:
		body, _ := io.ReadAll(r.Body)
		want := map[string]string{start: `{"client_label":"Claude Code on `, poll: `{"device_code":"device-7"}`}[endpoint]
		if r.Header.Get("Content-Type") != "application/json" || !strings.HasPrefix(string(body), want) {
			return fmt.Errorf("wrong body %s", body)
		}
		return nil
	case imports, rows:
		return p.readFiles(endpoint, r)
	}
	return errors.New("no such endpoint")
}

func (p *platform) readFiles(endpoint string, r *http.Request) error {
	if !regexp.MustCompile(`^multipart/form-data; boundary=----evals[0-9a-f]{32}$`).MatchString(r.Header.Get("Content-Type")) || r.ContentLength <= 0 {
		return fmt.Errorf("wrong framing: %v", r.Header)
	}
	if endpoint == imports && r.URL.RawQuery != "mode=upsert" {
		return fmt.Errorf("wrong query %q", r.URL.RawQuery)
	}
	parts, err := r.MultipartReader()
	if err != nil {
		return err
	}
	p.files[endpoint] = map[string]string{}
	for {
		part, err := parts.NextPart()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil || part.FormName() != "files" {
			return cmp.Or(err, errors.New("a part is not named files"))
		}
		_, names, _ := mime.ParseMediaType(part.Header.Get("Content-Disposition"))
		content, _ := io.ReadAll(part)
		p.files[endpoint][names["filename"]] = string(content)
	}
}

func (p *platform) count(endpoint string) int {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.hits[endpoint]
}

// session is a client with its own repository, configuration and clock.
type session struct {
	*Client
	env    map[string]string
	pauses []time.Duration
}

func newSession(t *testing.T, p *platform, files map[string]string) *session {
	s := &session{env: map[string]string{"XDG_CONFIG_HOME": t.TempDir(), "EVALS_PLATFORM_URL": p.URL + "/"}}
	now := time.Date(2030, 1, 2, 3, 4, 0, 0, time.UTC)
	s.Client = &Client{
		EvalsDir: filepath.Join(t.TempDir(), ".tessary"),
		Getenv:   func(name string) string { return s.env[name] },
		Now:      func() time.Time { return now },
		Sleep:    func(pause time.Duration) { now, s.pauses = now.Add(pause), append(s.pauses, pause) },
	}
	write(t, filepath.Join(s.EvalsDir, "pipeline/meta.yaml"), "version: 0.14.0\n")
	for name, text := range files {
		write(t, filepath.Join(s.EvalsDir, name), text)
	}
	return s
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
		t.Fatal(err)
	}
}

func (s *session) logIn() error {
	link, _, err := s.Start("", false)
	if err == nil && link == nil {
		_, err = s.Wait(0)
	}
	return err
}

func (s *session) upload(mode string) (*Receipt, error) {
	payload, err := Collect(s.EvalsDir, true)
	if err != nil {
		return nil, err
	}
	return s.Upload(payload, mode)
}

// expect requires an error that holds text, or no error if text is empty.
func expect(t *testing.T, err error, text string) {
	t.Helper()
	if (err == nil) != (text == "") || !strings.Contains(fmt.Sprint(err), text) {
		t.Fatalf("got %v, want %q", err, text)
	}
}
