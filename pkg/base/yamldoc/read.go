package yamldoc

import (
	"bytes"
	"io"
	"io/fs"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ReadFile parses the file at path.
func ReadFile(path string) (*Doc, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := ReadAll(file)
	if err != nil {
		return nil, err
	}
	return Parse(path, data)
}

// ReadAll reads a file, but no more of it than Parse needs to refuse it as too large.
func ReadAll(file fs.File) ([]byte, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	buffer := bytes.NewBuffer(make([]byte, 0, min(info.Size(), MaxBytes)+bytes.MinRead))
	_, err = buffer.ReadFrom(io.LimitReader(file, MaxBytes+1))
	return buffer.Bytes(), err
}

// Clean undoes what editors and Windows checkouts do to a text file: a byte-order mark, UTF-16, and other line ends.
func Clean(data []byte) []byte {
	if len(data) > 0 && data[0] >= 0xef { // each byte-order mark starts so; other files are spared the copy
		if decoded, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data); err == nil {
			data = decoded
		}
	}
	if bytes.IndexByte(data, '\r') >= 0 {
		data = bytes.ReplaceAll(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	}
	return data
}
