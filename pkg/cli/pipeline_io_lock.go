package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"evals/pkg/suite/bundle"
)

func lockCommand() *Command {
	return &Command{
		Name: "lock", Args: "LABEL FILE...", Summary: "Record files, as they now are, among the outputs of a step",
		Example: "evals pipeline_io lock D .tessary/pipeline/chains.yaml .tessary/pipeline/taxonomy.yaml",
		Setup: inBundle(2, many, func(_ *Env, dir string, args []string) (err error) {
			files := make([]string, len(args)-1)
			for i, typed := range args[1:] {
				if files[i], err = fileIn(dir, typed); err != nil {
					return Fail(FoundProblem, err)
				}
			}
			return blameFiles(FoundProblem, bundle.Update(dir, func(tx *bundle.Tx) error { return tx.CompleteStep(args[0], files...) }))
		}),
	}
}

// fileIn turns a path as typed into that of a file in the bundle.
func fileIn(dir, typed string) (string, error) {
	file, err := resolvePath(typed)
	if err != nil {
		return "", err
	}
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
		return "", fmt.Errorf("%s is not a file", typed)
	}
	root, err := resolvePath(dir)
	if err == nil {
		file, err = filepath.Rel(root, file)
	}
	if err != nil || !filepath.IsLocal(file) {
		return "", fmt.Errorf("%s is outside the bundle %s", typed, dir)
	}
	return filepath.ToSlash(file), nil
}

func checkFileCommand() *Command {
	return &Command{
		Name: "check-file", Args: "FILE", Summary: "Exit 0 if a file is as the lock records it, and 1 if not",
		Example: "evals pipeline_io check-file .tessary/pipeline/packs.yaml",
		Setup: inBundle(1, 1, func(_ *Env, dir string, args []string) error {
			file, err := fileIn(dir, args[0])
			if err != nil {
				return Exit(FoundProblem)
			}
			return checkUnchanged(dir, func(*bundle.Lock) []string { return []string{file} })
		}),
	}
}

func checkStepCommand() *Command {
	return &Command{
		Name: "check-step", Args: "LABEL", Summary: "Exit 0 if a step has outputs and all are unchanged, and 1 if not",
		Example: "evals pipeline_io check-step B",
		Setup: inBundle(1, 1, func(_ *Env, dir string, args []string) error {
			return checkUnchanged(dir, func(lock *bundle.Lock) []string { return lock.Steps[args[0]].Outputs })
		}),
	}
}

func checkUnchanged(dir string, choose func(*bundle.Lock) []string) error {
	reader, err := bundle.Open(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return Exit(FoundProblem)
	} else if err != nil {
		return err
	}
	defer reader.Close()
	lock, err := reader.Lock()
	if err != nil {
		return Fail(BadInput, err) // not 1, which would have a caller redo finished work
	}
	files := choose(lock)
	if len(files) == 0 || slices.ContainsFunc(files, func(file string) bool { return !reader.AsLocked(lock, file) }) {
		return Exit(FoundProblem)
	}
	return nil
}

func repairLockCommand() *Command {
	return &Command{
		Name: "repair-lock", Summary: "Rebuild a lock that cannot be read, as after a git conflict",
		Help: "Keeps every entry that can still be read, on both sides of a conflict. It hashes no file anew,\n" +
			"so an edit by hand stays visible. A lock that can be read is left alone.",
		Example: "evals pipeline_io repair-lock",
		Setup: inBundle(0, 0, func(env *Env, dir string, _ []string) error {
			dir, err := bundleHolding(dir, bundle.PipelineDir)
			if err != nil {
				return err
			}
			var repair *bundle.Repair
			if err := bundle.Update(dir, func(tx *bundle.Tx) (err error) { repair, err = tx.RepairLock(); return err }); err != nil {
				return blameFiles(BadInput, err)
			}
			if repair == nil {
				fmt.Fprintln(env.Stdout, "The lock is sound; nothing to do.")
				return nil
			}
			fmt.Fprintf(env.Stdout, "Rebuilt the lock of %s from %d entries. The damaged text is kept as %s.\n",
				dir, repair.Entries, bundle.DamagedLockFile)
			if len(repair.Unverified) > 0 {
				fmt.Fprintln(env.Stdout, "These graders differ from their entries, so they count as edited. Look at each, then declare the edit in _meta or run 'pipeline_io lock' on it:")
			}
			for _, file := range repair.Unverified {
				fmt.Fprintf(env.Stdout, "  %q\n", file)
			}
			return nil
		}),
	}
}
