package bundle

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"
)

// namesByFold refuses a path that macOS or Windows would confuse with another.
type namesByFold struct {
	root    *os.Root
	folders map[string]map[string]string // folder, then lower-case name, to name
}

func (n *namesByFold) claim(file string) error {
	if n.folders == nil {
		n.folders = map[string]map[string]string{}
	}
	for ; file != "."; file = path.Dir(file) {
		folder, name := path.Dir(file), path.Base(file)
		names := n.folders[folder]
		if names == nil {
			names = map[string]string{}
			entries, _ := fs.ReadDir(n.root.FS(), folder) // a new folder holds no names yet
			for _, entry := range entries {
				names[strings.ToLower(entry.Name())] = entry.Name()
			}
			n.folders[folder] = names
		}
		if other, taken := names[strings.ToLower(name)]; taken && other != name {
			return fmt.Errorf("%s and %s differ only in letter case, which makes them one file on macOS and Windows; change one of the ids", name, other)
		}
		names[strings.ToLower(name)] = name
	}
	return nil
}
