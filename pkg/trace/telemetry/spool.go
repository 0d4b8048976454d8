package telemetry

import (
	"fmt"
	"os"
	"sync"
	"sync/atomic"
)

// spool is a private temporary file for the records of inputs that cannot be read twice.
type spool struct {
	once sync.Once
	file *os.File
	err  error
	end  atomic.Int64
}

func (s *spool) write(data []byte) (offset int64, err error) {
	s.once.Do(func() {
		if s.file, s.err = os.CreateTemp("", "evals-traces-"); s.err == nil {
			_ = os.Remove(s.file.Name()) // where an open file can be removed, even a kill leaves nothing behind
		}
	})
	offset = s.end.Add(int64(len(data))) - int64(len(data))
	if err = s.err; err == nil {
		_, err = s.file.WriteAt(data, offset)
	}
	if err != nil {
		return 0, fmt.Errorf("cannot keep a temporary copy of the input: %w", err)
	}
	return offset, nil
}

func (s *spool) close() error {
	if s.file == nil {
		return nil
	}
	err := s.file.Close()
	_ = os.Remove(s.file.Name()) // it is still there only on Windows
	return err
}
