package publish

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/gofrs/flock"

	"evals/pkg/base/atomicfile"
	"evals/pkg/base/words"
	"evals/pkg/base/yamldoc"
)

// Both files hold {"projects": {repository: entry}}.
const (
	credentialsFile = "credentials.json"
	pendingFile     = "pending-links.json"
)

// Link is a repository's entry in the credentials file.
type Link struct {
	Token    string `json:"token"`
	Org      string `json:"org_slug"`
	Project  string `json:"project_slug"`
	BaseURL  string `json:"base_url"`
	LinkedAt string `json:"linked_at"`
}

// Name is org/project.
func (l *Link) Name() string { return words.Line(l.Org + "/" + l.Project) }

func (l *Link) path() string {
	return "/orgs/" + url.PathEscape(l.Org) + "/projects/" + url.PathEscape(l.Project)
}

func (l *Link) api(endpoint string) string { return l.BaseURL + "/api" + l.path() + endpoint }

// Linked reports whether a token is stored for the bundle's repository. It asks no server.
func Linked(evalsDir string) bool {
	link, _ := (&Client{EvalsDir: evalsDir, Getenv: os.Getenv}).link()
	return link != nil
}

// link returns the stored link, or nil.
func (c *Client) link() (*Link, error) {
	var link Link
	err := c.read(credentialsFile, &link)
	if err != nil || link.Token == "" {
		return nil, err
	}
	link.BaseURL, err = checkBaseURL(cmp.Or(link.BaseURL, DefaultBaseURL))
	if err != nil {
		return nil, nil //nolint:nilerr // a token that may not be sent to its server is as good as none
	}
	return &link, nil
}

// repository is the key of the bundle's entries. The bundle itself need not exist yet.
func (c *Client) repository() (string, error) {
	dir, err := filepath.Abs(c.EvalsDir)
	if err != nil {
		return "", err
	}
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	return filepath.EvalSymlinks(filepath.Dir(dir))
}

func (c *Client) configPath(name string) (string, error) {
	dir := c.Getenv("XDG_CONFIG_HOME")
	if !filepath.IsAbs(dir) { // a relative one would put the token in the repository
		home, err := os.UserHomeDir()
		if err != nil {
			return "", err
		}
		dir = filepath.Join(home, ".config")
	}
	return filepath.Join(dir, "tessary-evals", name), nil
}

// stored is one of the files, with all that it holds for other repositories and other programs.
type stored struct {
	path, repository string
	top, projects    map[string]jsontext.Value
	damaged          bool
}

func (c *Client) open(name string) (*stored, error) {
	path, pathErr := c.configPath(name)
	repository, err := c.repository()
	if err = cmp.Or(pathErr, err); err != nil {
		return nil, err
	}
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	s := &stored{path: path, repository: repository}
	if data = yamldoc.Clean(data); len(data) > 0 {
		s.damaged = json.Unmarshal(data, &s.top, lenient) != nil || s.top["projects"] != nil && json.Unmarshal(s.top["projects"], &s.projects, lenient) != nil
	}
	return s, nil
}

// read fills entry with the repository's, if there is one.
func (c *Client) read(name string, entry any) error {
	s, err := c.open(name)
	if err == nil {
		_ = json.Unmarshal(s.projects[s.repository], entry, lenient)
	}
	return err
}

// write replaces the repository's entry, or removes it if entry is nil.
func (c *Client) write(name string, entry any) (err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("cannot save %s: %w", name, err)
		}
	}()
	lockPath, err := c.configPath(".lock")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(lockPath), 0o700); err != nil {
		return err
	}
	lock := flock.New(lockPath)
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	s, err := c.open(name)
	if err != nil {
		return err
	}
	return s.save(entry)
}

func (s *stored) save(entry any) error {
	if s.damaged { // it may still hold the only copy of another repository's token
		if err := os.Rename(s.path, s.path+".damaged"); err != nil {
			return err
		}
	}
	top, projects := map[string]any{}, map[string]any{}
	for key, value := range s.top {
		top[key] = value
	}
	for key, value := range s.projects {
		projects[key] = value
	}
	if top["projects"], projects[s.repository] = projects, entry; entry == nil {
		delete(projects, s.repository)
	} else if link, ok := entry.(*Link); ok {
		top["base_url"] = link.BaseURL
	}
	data, err := json.Marshal(top, lenient, jsontext.WithIndent("  "))
	if err != nil {
		return err
	}
	return atomicfile.Write(s.path, append(data, '\n'), 0o600)
}
