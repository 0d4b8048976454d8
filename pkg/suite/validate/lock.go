package validate

import (
	"evals/pkg/base/yamldoc"
	"evals/pkg/suite/bundle"
)

func (c *checker) lock() {
	lock, err := c.reader.Lock()
	if err != nil {
		c.found = append(c.found, yamldoc.AsFinding(c.reader.Path(bundle.LockFile), err))
		return
	}
	r := c.in(lock.Origin)
	for key := range yamldoc.Pairs(yamldoc.Get(lock.Node, "shards")) {
		if !bundle.Inside(key.Value) {
			r.errorf(key, "the key %q leads outside the bundle", key.Value)
		}
	}
	graders := make(map[string]*bundle.Grader, len(c.Graders))
	for _, grader := range c.Graders {
		graders[bundle.GraderKey(grader.File)] = grader
	}
	for key := range yamldoc.Pairs(yamldoc.Get(lock.Node, "graders")) {
		switch grader := graders[key.Value]; {
		case !bundle.Inside(key.Value):
			r.errorf(key, "the key %q leads outside %s", key.Value, bundle.GradersDir)
		case grader == nil:
			r.errorf(key, "the grader %q is locked, but its file is gone; restore it, or run finalize to forget it", key.Value)
		case grader.LoadError == nil && c.reader.UndeclaredEdit(lock, grader):
			c.in(grader.Origin).errorf(nil, "the grader has changed since it was locked; "+
				"to keep the edit, set _meta.human_edited: true or list what you changed in _meta.locked_fields")
		}
	}
}
