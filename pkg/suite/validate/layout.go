package validate

import (
	"evals/pkg/base/yamldoc"
	"evals/pkg/suite/bundle"
)

func (c *checker) shardLayout() {
	for _, list := range c.Lists {
		doc, err := c.reader.Doc(list.File)
		if err != nil {
			continue
		}
		r := c.in(bundle.Origin{File: list.File})
		for _, item := range yamldoc.Items(yamldoc.Get(doc.Root, list.Key)) {
			if !yamldoc.IsMapping(item) {
				r.warnf(item, "an item of %s must be a mapping, not %s; it is ignored", list.Key, yamldoc.Describe(item))
			}
		}
		if yamldoc.Key(doc.Root, list.Key) != nil {
			continue
		}
		for key, value := range yamldoc.Pairs(doc.Root) {
			if items := yamldoc.Items(value); len(items) > 0 && yamldoc.Key(items[0], "id") != nil {
				r.errorf(key, "the records under %q are not read; the key must be %s", key.Value, list.Key)
			}
		}
	}
	misnamed, _ := c.reader.List(bundle.PipelineDir, ".yml") // loading has reported a folder that cannot be listed
	for _, file := range misnamed {
		c.in(bundle.Origin{File: file}).errorf(nil, "the file is not read; its name must end in .yaml")
	}
	if !c.partial && !c.reader.Exists(bundle.MetaFile) {
		c.in(bundle.Origin{File: bundle.MetaFile}).warnf(nil, "the file is missing, so the bundle states no version; finalize writes it")
	}
}

func (c *checker) graderPaths() {
	for _, grader := range c.Graders {
		home, err := grader.Home()
		if err == nil && grader.LoadError == nil && grader.File != home && grader.File != bundle.FlatGraderPath(grader.ID) {
			c.in(grader.Origin).errorf(at(grader.Node, "id"), "the grader %q belongs in %s", grader.ID, home)
		}
	}
}
