package bundle

import (
	"maps"
	"slices"

	"gopkg.in/yaml.v3"

	"evals/pkg/finding"
	"evals/pkg/yamldoc"
)

// Load reads the whole bundle in dir. See Reader.Load.
func Load(dir string) (*Bundle, error) {
	reader, err := Open(dir)
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	return reader.Load()
}

// Load reads the pipeline and the graders. When shards are unreadable the error is a finding.List,
// and the bundle holds the rest. An unreadable grader is no error: it carries a LoadError.
func (r *Reader) Load() (*Bundle, error) {
	l := &loader{Reader: r}
	b := l.pipeline()
	b.Graders = inParallel(l.list(GradersDir), r.Grader)
	return l.result(b)
}

// LoadPipeline is Load without the graders.
func (r *Reader) LoadPipeline() (*Bundle, error) {
	l := &loader{Reader: r}
	b := l.pipeline()
	return l.result(b)
}

// LoadFailureModes is Load for the failure modes alone.
func (r *Reader) LoadFailureModes() (*Bundle, error) {
	l := &loader{Reader: r}
	b := &Bundle{Dir: r.Dir, FailureModes: load[FailureMode](l, l.list(FailuresDir)...)}
	return l.result(b)
}

// Grader reads the grader in one file.
func (r *Reader) Grader(file string) *Grader {
	parsed := r.parse(file)
	grader := &Grader{Origin: Origin{File: file}, Hash: parsed.hash, LoadError: parsed.err}
	if parsed.err == nil {
		grader.Node = parsed.doc.Root
		grader.LoadError = yamldoc.Decode(grader.Node, grader)
	}
	if grader.LoadError != nil {
		grader.ID = GraderIDAt(file)
	}
	return grader
}

type loader struct {
	*Reader
	problems map[string]finding.Finding
	lists    []ListShard
}

func (l *loader) pipeline() *Bundle {
	failureShards := l.list(FailuresDir)
	return &Bundle{
		failureShards: failureShards,
		Dir:           l.Dir,
		Meta:          firstOr(load[Meta](l, MetaFile), &Meta{}),
		Priorities:    firstOr(load[Priorities](l, PrioritiesFile), &Priorities{}),
		Profile:       firstOr(load[Profile](l, ProfileFile), nil),
		Invariants:    load[Invariant](l, InvariantsFile),
		Coverage:      load[Coverage](l, InvariantsFile),
		Packs:         load[Pack](l, PacksFile),
		Sites:         load[Site](l, l.list(SitesDir)...),
		Chains:        load[Chain](l, ChainsFile),
		FailureModes:  load[FailureMode](l, failureShards...),
		Dimensions:    load[Dimension](l, l.list(DimensionsDir)...),
		Taxonomy:      load[TaxonomyNode](l, TaxonomyFile),
	}
}

func (l *loader) list(dir string) []string {
	files, err := l.List(dir, ".yaml")
	if err != nil {
		l.report(dir, err)
	}
	return files
}

func (l *loader) report(file string, err error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if l.problems == nil {
		l.problems = map[string]finding.Finding{}
	}
	l.problems[file] = yamldoc.AsFinding(l.Path(file), err)
}

func (l *loader) result(b *Bundle) (*Bundle, error) {
	b.Index()
	b.Unreadable, b.Lists = l.problems, l.lists
	problems := finding.List(slices.Collect(maps.Values(l.problems)))
	problems.Sort()
	return b, problems.Err()
}

func firstOr[T any](records []*T, fallback *T) *T {
	if len(records) == 0 {
		return fallback
	}
	return records[0]
}

// load decodes the records of one type that the files hold.
func load[T any, P interface {
	*T
	Record
}](l *loader, files ...string) []*T {
	where := P(new(T)).layout()
	for _, file := range files {
		if where.list {
			l.lists = append(l.lists, ListShard{file, where.key})
		}
	}
	return slices.Concat(inParallel(files, func(file string) []*T {
		nodes, err := l.recordNodes(file, where)
		if err != nil {
			l.report(file, err)
		}
		records := make([]*T, len(nodes))
		for i, node := range nodes {
			records[i] = new(T)
			if err := yamldoc.Decode(node, records[i]); err != nil {
				l.report(file, err)
			}
			*P(records[i]).origin() = Origin{File: file, Node: node}
		}
		return records
	})...)
}

// recordNodes finds the mappings in a file that are records.
func (r *Reader) recordNodes(file string, where layout) ([]*yaml.Node, error) {
	doc, err := r.Doc(file)
	if err != nil || len(doc.Root.Content) == 0 {
		return nil, err
	}
	if where.key == "" {
		return []*yaml.Node{doc.Root}, nil
	}
	value := yamldoc.Get(doc.Root, where.key)
	nodes := []*yaml.Node{value}
	if where.list {
		if !yamldoc.IsNull(value) && !yamldoc.IsList(value) {
			return nil, finding.At(r.Path(file), value, yamldoc.Rule, "%s must be a list, not %s", where.key, yamldoc.Describe(value))
		}
		nodes = slices.Clone(yamldoc.Items(value))
	}
	return slices.DeleteFunc(nodes, func(node *yaml.Node) bool { return !yamldoc.IsMapping(node) }), nil
}
