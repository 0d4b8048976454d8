// Package bundledir handles the paths and errors that the helper commands have in common.
package bundledir

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"evals/pkg/base/finding"
	"evals/pkg/cli"
)

// Resolve makes the path of something that exists absolute and free of links.
func Resolve(path string) (string, error) {
	absolute, err := filepath.Abs(path)
	if err == nil {
		absolute, err = filepath.EvalSymlinks(absolute)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("%s does not exist", path)
	}
	return absolute, err
}

// Argument resolves a command's one argument, a bundle that has the given folder.
func Argument(args []string, folder string) (string, error) {
	if len(args) != 1 {
		return "", cli.Usagef("expected one bundle directory, such as %s, but got %d arguments", cli.DefaultEvalsDir, len(args))
	}
	return Holding(args[0], folder)
}

// Holding resolves the directory of a bundle that must have the given folder.
func Holding(dir, folder string) (string, error) {
	dir, err := Resolve(dir)
	if err != nil {
		return "", cli.Fail(cli.BadInput, err)
	}
	if info, err := os.Stat(filepath.Join(dir, folder)); err != nil || !info.IsDir() {
		return "", cli.Fail(cli.BadInput, fmt.Errorf("%s has no %s/ folder", dir, folder))
	}
	return dir, nil
}

// BlameFiles gives that exit code to an error about the content of files. Any other is returned as it is.
func BlameFiles(code int, err error) error {
	_, one := errors.AsType[finding.Finding](err)
	_, several := errors.AsType[finding.List](err)
	if one || several {
		return cli.Fail(code, err)
	}
	return err
}
