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
	windowsLockFile = CacheDir + "/write.lock"
	writerPatience  = 2 * time.Minute
	readerPatience  = 2 * time.Second
	lockRetry       = 2 * time.Millisecond
)

// processLock is on the bundle's directory itself, which leaves no trace. Windows locks only files.
// The system releases it when the process ends, however that happens.
func (r *Reader) processLock() *flock.Flock {
	if runtime.GOOS == "windows" {
		return flock.New(r.Path(windowsLockFile), flock.SetFlag(os.O_RDONLY))
	}
	return flock.New(r.Dir, flock.SetFlag(os.O_RDONLY))
}

// makeLockFile goes through the root, which refuses a link that leaves the bundle; flock takes a plain path.
func (r *Reader) makeLockFile() error {
	if runtime.GOOS != "windows" {
		return nil
	}
	if err := r.root.MkdirAll(CacheDir, 0o777); err != nil {
		return err
	}
	file, err := r.root.OpenFile(windowsLockFile, os.O_CREATE|os.O_RDONLY, 0o666)
	if err != nil {
		return err
	}
	return file.Close()
}

func (r *Reader) lockForWriting() (release func(), err error) {
	lock := r.processLock()
	ctx, cancel := context.WithTimeout(context.Background(), writerPatience)
	defer cancel()
	if err = r.makeLockFile(); err == nil {
		_, err = lock.TryLockContext(ctx, lockRetry)
	}
	if errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("another command has been using it for %v", writerPatience)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot write to %s: %w", r.Dir, err)
	}
	return func() { _ = lock.Close() }, nil
}

// lockForReading keeps writers out, so that a load does not see half of a commit.
// Where the lock cannot be had soon, reading goes ahead: each file is whole in any case.
func (r *Reader) lockForReading() (release func()) {
	lock := r.processLock()
	if !r.exclusive {
		ctx, cancel := context.WithTimeout(context.Background(), readerPatience)
		defer cancel()
		_, _ = lock.TryRLockContext(ctx, lockRetry)
	}
	return func() { _ = lock.Close() }
}
