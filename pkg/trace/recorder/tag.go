package recorder

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"os"
)

// Tag gives calls of a closed recording their sites, by their span ids. It is for those whose site was not known when they were written.
func (f *File) Tag(sites map[string]string) (err error) {
	in, err := os.Open(f.Path)
	if err != nil {
		return err
	}
	var tagged *os.File
	if tagged, err = os.OpenFile(f.Path+".tmp", os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600); err != nil {
		return errors.Join(err, in.Close())
	}
	// Inside a text the quotes would be escaped, so these are found only as keys.
	const spanID, attributes = `"spanId":"`, `"attributes":[`
	for lines := bufio.NewReader(in); err == nil; {
		line, readErr := lines.ReadBytes('\n')
		_, rest, _ := bytes.Cut(line, []byte(spanID))
		if id, _, _ := bytes.Cut(rest, []byte(`"`)); sites[string(id)] != "" {
			tag := jsonText(object{"key": "tessary.call_site.id", "value": object{"stringValue": sites[string(id)]}})
			line = bytes.Replace(line, []byte(attributes), []byte(attributes+tag+","), 1)
		}
		if _, err = tagged.Write(line); err == nil {
			err = readErr
		}
	}
	if errors.Is(err, io.EOF) {
		err = nil
	}
	if err = errors.Join(err, in.Close(), tagged.Close()); err != nil {
		return errors.Join(err, os.Remove(tagged.Name()))
	}
	return os.Rename(tagged.Name(), f.Path)
}
