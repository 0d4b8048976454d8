package repofiles

import (
	"os"
	"os/exec"
	"strings"
)

// maxRenames bounds the times that one file is followed.
const maxRenames = 5

// RenamedTo is the path that a file which is gone now has, by git's index or the last year of its history, or "".
func RenamedTo(dir, file string) string {
	for range maxRenames {
		changes := plumbing(dir, "diff-index", "--cached", "--relative", "-M", "-z", "--name-status", "--diff-filter=R", "HEAD")
		if renameIn(changes, file) == "" {
			commit := strings.TrimSpace(plumbing(dir, "rev-list", "-1", "--since=1.year", "HEAD", "--", file))
			if commit == "" {
				return ""
			}
			changes = plumbing(dir, "diff-tree", "-r", "--no-commit-id", "--relative", "-M", "-z", "--name-status", "--diff-filter=R", commit)
		}
		if file = renameIn(changes, file); file == "" {
			return ""
		}
		if _, err := os.Lstat(dir + "/" + file); err == nil {
			return file
		}
	}
	return ""
}

func renameIn(changes, file string) string {
	for fields := strings.Split(changes, "\x00"); len(fields) >= 3; fields = fields[3:] {
		if fields[1] == file {
			return fields[2]
		}
	}
	return ""
}

// plumbing runs a command of git that reads only stored objects, and so starts no filter and fetches nothing.
func plumbing(dir string, args ...string) string {
	command := exec.Command("git", append([]string{"-C", dir, "-c", "core.fsmonitor=", "--literal-pathspecs"}, args...)...)
	command.Env = append(os.Environ(), "GIT_NO_LAZY_FETCH=1")
	out, _ := command.Output()
	return string(out)
}
