package bundle

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"time"

	"github.com/gofrs/flock"
)

const (
	patience  = 2 * time.Minute
	lockRetry = 2 * time.Millisecond
)

// A turn is a lock between processes, which the system releases when its holder ends, however that happens.
// It is on a folder, which leaves no trace. Windows locks only files.
type turn struct{ folder, windowsFile string }

var (
	// writing is held for a whole transaction.
	writing = turn{".", CacheDir + "/write.lock"}
	// replacing is held while a commit moves its files into place, and shared by those that load. So a
	// load never sees half of a commit, and does not have to wait for a long transaction.
	replacing = turn{PipelineDir, CacheDir + "/replace.lock"}
)

func (r *Reader) wait(t turn, try func(*flock.Flock, context.Context, time.Duration) (bool, error)) (release func(), err error) {
	path := t.folder
	if runtime.GOOS == "windows" {
		path = t.windowsFile
	}
	lock := flock.New(r.Path(path), flock.SetFlag(os.O_RDONLY))
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	if _, err = try(lock, ctx, lockRetry); errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("another command has been using it for %v", patience)
	}
	return func() { _ = lock.Close() }, err
}

// take waits until no other process has the turn.
func (r *Reader) take(t turn) (release func(), err error) {
	if !r.Exists(t.folder) {
		return func() {}, nil // a new bundle has no pipeline, and so nothing to load
	}
	if err = r.makeLockFile(t); err == nil {
		release, err = r.wait(t, (*flock.Flock).TryLockContext)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot write to %s: %w", r.Dir, err)
	}
	return release, nil
}

// makeLockFile goes through the root, which refuses a link that leaves the bundle; flock takes a plain path.
func (r *Reader) makeLockFile(t turn) error {
	if runtime.GOOS != "windows" {
		return nil
	}
	if err := r.root.MkdirAll(CacheDir, 0o777); err != nil {
		return err
	}
	file, err := r.root.OpenFile(t.windowsFile, os.O_CREATE|os.O_RDONLY, 0o666)
	if err != nil {
		return err
	}
	return file.Close()
}

// HoldStill keeps commits out until release is called. A load does so by itself.
func (r *Reader) HoldStill() (release func()) {
	if r.exclusive {
		return func() {}
	}
	release, _ = r.wait(replacing, (*flock.Flock).TryRLockContext) // where no lock can be had, no writer has one either
	return release
}
