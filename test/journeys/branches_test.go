package journeys

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"evals/test/scripted"
)

// checkout is a product with a suite, in a git repository.
type checkout struct {
	*testing.T
	dir string
}

func (c checkout) must(err error) {
	c.Helper()
	if err != nil {
		c.Fatal(err)
	}
}

func (c checkout) run(line string) string {
	c.Helper()
	args := strings.Fields(line)
	command := exec.Command(args[0], args[1:]...)
	command.Dir, command.Env = c.dir, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + c.dir, "GIT_CONFIG_NOSYSTEM=1"}
	out, err := command.CombinedOutput()
	if err != nil {
		c.Fatalf("%s: %v\n%s", line, err, out)
	}
	return string(out)
}

func (c checkout) commit() {
	c.run("git add -A")
	c.run("git commit -qm work")
}

// derive writes to one file the text of another, with old and new strings replaced.
func (c checkout) derive(to, from string, oldNew ...string) {
	c.Helper()
	text, err := os.ReadFile(filepath.Join(c.dir, from))
	c.must(err)
	changed := strings.NewReplacer(oldNew...).Replace(string(text))
	if changed == string(text) {
		c.Fatalf("%s does not hold %q", from, oldNew[0])
	}
	c.must(os.WriteFile(filepath.Join(c.dir, to), []byte(changed), 0o666))
}

func (c checkout) edit(file, old, replacement string) { c.derive(file, file, old, replacement) }

func (c checkout) reword(site string) { c.edit("app/"+site+".py", "one short sentence", "verse") }

func (c checkout) addCall(beside string) {
	c.derive("app/"+beside+"b.py", "app/"+beside+".py", beside, beside+"b", "Answer questions about", "Write a notice for the door about")
}

// siteWork is what a branch may do at, or beside, one site.
var siteWork = []func(c checkout, site string){
	func(c checkout, site string) { c.reword(site); c.run("conduct -yes start") },
	func(c checkout, site string) { c.reword(site); c.run("evals drift --accept") },
	func(c checkout, site string) { c.addCall(site); c.run("conduct -yes start") },
	func(c checkout, site string) { c.addCall(site); c.run("evals drift --accept") },
	func(c checkout, site string) { c.run("conduct -yes start --complete " + site) },
	func(c checkout, site string) {
		c.edit(".tessary/graders/"+site+"/too_wordy.yaml", "The reader is misled.", "Mine.")
		c.edit(".tessary/pipeline/failure_modes/"+site+".yaml", "severity: low", "severity: medium")
		c.run("evals step")
		c.run("evals finalize .tessary --partial")
	},
}

func TestBranchesThatWorkOnDifferentSitesMerge(t *testing.T) {
	t.Parallel()
	const sites = 4
	base := checkout{t, t.TempDir()}
	base.must(scripted.Product(base.dir, sites))
	base.run("conduct -yes start --unattended")
	for _, line := range []string{"git init -qb main", "git config user.name test", "git config user.email test@example.com"} {
		base.run(line)
	}
	base.commit()
	// Each kind of work meets itself, and two kinds that the seed picks.
	for seed := range siteWork {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(uint64(seed), 0))
			order := random.Perm(sites)
			c := checkout{t, t.TempDir()}
			c.run("git clone -qc user.name=test -c user.email=test@example.com " + base.dir + " .")
			for i, branch := range []string{"ours", "theirs"} {
				c.run("git checkout -qb " + branch + " main")
				for j, work := range []int{seed, random.IntN(len(siteWork))} {
					siteWork[work](c, fmt.Sprintf("job_%02d", order[2*i+j]+1))
				}
				c.commit()
			}
			c.run("git merge -q --no-edit ours")
			c.run("evals validate --bundle .tessary --partial")
			c.run("evals drift")
			if out := c.run("evals step"); !strings.Contains(out, "DONE") {
				t.Errorf("work is left after the merge:\n%s", out)
			}
			if out := c.run("git status --porcelain"); out != "" {
				t.Errorf("a step after the merge changes files:\n%s", out)
			}
		})
	}
}
