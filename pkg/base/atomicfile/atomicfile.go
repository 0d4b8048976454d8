// Package atomicfile replaces a file so that a crash or a full disk leaves the old one whole.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
)

// Write puts data in place of the file, or leaves it as it was. The umask applies to mode.
func Write(file string, data []byte, mode os.FileMode) error {
	draft := filepath.Join(filepath.Dir(file), ".new-"+rand.Text())
	out, err := os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	defer os.Remove(draft) //nolint:errcheck // it is gone once renamed
	_, err = out.Write(data)
	if err = errors.Join(err, out.Sync(), out.Close()); err != nil {
		return err
	}
	return os.Rename(draft, file)
}
