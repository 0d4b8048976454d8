package cli

import (
	"context"
	"errors"
	"fmt"
	"os"

	"evals/pkg/base/words"
	"evals/pkg/grade/run"
	"evals/pkg/suite/bundle"
)

// checkBatch refuses what cannot be read twice.
func (o *runOptions) checkBatch(files []string) error {
	if o.tools.judge.Name == "" || o.target.given() {
		return errors.New("--batch needs --judge, and grades files or datasets, not a --target")
	}
	for _, file := range files {
		if info, err := os.Stat(file); file == "-" || err == nil && !info.Mode().IsRegular() && !info.IsDir() {
			return fmt.Errorf("--batch reads the rows twice, so save %s to a file first", file)
		}
	}
	return nil
}

// gradeInBatches goes through the rows once to learn the judge's requests, and again when they have been answered.
func (o *runOptions) gradeInBatches(ctx context.Context, env *Env, b *bundle.Bundle) (*run.Result, error) {
	asking := o.grade
	asking.Tools.Exec, asking.Progress = nil, nil
	done, err := o.grade.Tools.Judge.Batch(ctx, func() error {
		_, err := run.Grade(ctx, b, asking)
		return Fail(BadInput, err)
	}, func(id string) {
		fmt.Fprintf(env.Stderr, "Waiting for batch %s, which can take up to 24 hours. If you stop now, the same command picks it up.\n", words.Line(id))
	})
	switch {
	case ctx.Err() != nil:
		return nil, Fail(CouldNotRun, errors.New("interrupted; run the same command to go on"))
	case err != nil:
		return nil, err
	}
	result, err := run.Grade(ctx, b, o.grade)
	if err := done(); err != nil {
		env.warn(err)
	}
	return result, Fail(BadInput, err)
}
