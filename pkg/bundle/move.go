package bundle

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"evals/pkg/yamldoc"
)

// MoveSite gives a site another id, along with all that belongs to it or names it. If a site
// has that id already, the two become one. Like CopySite and RemoveSite, it reloads b.
func (tx *Tx) MoveSite(b *Bundle, from, to string) error {
	if from == to {
		return nil
	}
	return tx.changeSite(b, from, func(site *Site) error {
		if err := tx.carry(b, site, to, true); err != nil {
			return err
		}
		return tx.replaceReferences(b, from, to)
	})
}

// CopySite makes a second site of one that is being split. Telemetry, and the references to the
// site, stay with the original: they cannot be divided, and must not be counted twice.
func (tx *Tx) CopySite(b *Bundle, from, to string) error {
	if from == to {
		return nil
	}
	return tx.changeSite(b, from, func(site *Site) error { return tx.carry(b, site, to, false) })
}

// RemoveSite deletes a site with its failure modes, dimensions, graders and rows, and every reference to it.
func (tx *Tx) RemoveSite(b *Bundle, id string) error {
	return tx.changeSite(b, id, func(site *Site) error {
		for _, subject := range subjectsOf(b, id) {
			if err := tx.deleteAll(subject.records); err != nil {
				return err
			}
		}
		for _, file := range append([]string{site.DatasetPath}, site.Ledgers...) {
			if strings.HasPrefix(file, DatasetsDir+"/") || strings.HasPrefix(file, LedgersDir+"/") {
				tx.Remove(file)
			}
		}
		maps.DeleteFunc(tx.lock.Authored, func(key, _ string) bool { return isChild(key, id) })
		return errors.Join(tx.dropShards(site), tx.replaceReferences(b, id, ""))
	})
}

func (tx *Tx) changeSite(b *Bundle, id string, change func(*Site) error) error {
	site := b.Site(id)
	if site == nil {
		return fmt.Errorf("there is no call site %s", id)
	}
	for _, grader := range b.Graders {
		if grader.LoadError != nil && isChild(grader.ID, id) {
			return fmt.Errorf("%s cannot be changed while one of its graders is unreadable: %w", id, grader.LoadError)
		}
	}
	if err := tx.Adopt(b); err != nil {
		return err
	}
	if err := change(site); err != nil {
		return err
	}
	fresh, err := tx.Load()
	if err == nil {
		*b = *fresh
	}
	return err
}

// isChild reports whether an id is that of one of the site's failure modes, dimensions or graders.
func isChild(id, site string) bool {
	name, ok := strings.CutPrefix(strings.TrimSuffix(id, graderSuffix), site+separator)
	return ok && !strings.Contains(name, separator)
}

// subject is a failure mode or dimension and its grader, which move together. Either may be missing.
type subject struct {
	name    string
	records []Authored
}

func subjectsOf(b *Bundle, site string) (subjects []subject) {
	add := func(record Authored) {
		name := strings.TrimPrefix(strings.TrimSuffix(record.AuthoredID(), graderSuffix), site+separator)
		if i := slices.IndexFunc(subjects, func(s subject) bool { return s.name == name }); i >= 0 {
			subjects[i].records = append(subjects[i].records, record)
		} else {
			subjects = append(subjects, subject{name, []Authored{record}})
		}
	}
	for _, failure := range b.FailureModesOf(site) {
		add(failure)
	}
	for _, dimension := range b.DimensionsOf(site) {
		add(dimension)
	}
	for _, grader := range b.GradersOf(site) {
		add(grader)
	}
	return subjects
}

func (tx *Tx) deleteAll(records []Authored) (err error) {
	for _, record := range records {
		err = errors.Join(err, tx.DeleteAuthored(record))
	}
	return err
}

func (tx *Tx) carry(b *Bundle, site *Site, to string, move bool) error {
	if err := CheckID(to); err != nil {
		return err
	}
	from, oldRows := site.ID, site.DatasetPath
	arriving := *site
	arriving.Origin, arriving.ID = Origin{Node: yamldoc.Clone(site.Node)}, to
	if !move {
		arriving.Telemetry, arriving.SampleCount, arriving.Merged = Telemetry{}, 0, nil
	}
	target := cmp.Or(b.Site(to), &arriving)
	if err := tx.moveRows(&arriving, target, from); err != nil {
		return err
	}
	if target != &arriving {
		target.absorb(&arriving)
	}
	if err := tx.Put(target); err != nil {
		return err
	}
	// What a person deleted stays deleted.
	for id, digest := range maps.Clone(tx.lock.Authored) {
		if isChild(id, from) && b.FailureMode(id) == nil && b.Dimension(id) == nil && b.Grader(id) == nil {
			moved := to + strings.TrimPrefix(id, from)
			if tx.lock.Authored[moved] = cmp.Or(tx.lock.Authored[moved], digest); move {
				delete(tx.lock.Authored, id)
			}
		}
	}
	there := subjectsOf(b, to)
	for _, s := range subjectsOf(b, from) {
		if err := tx.carrySubject(s, there, renaming{from, to, oldRows, target.DatasetPath}, move); err != nil {
			return err
		}
	}
	if !move {
		return nil
	}
	return tx.dropShards(site)
}

// carrySubject settles a clash of names in favour of what a person has edited. If both are, both stay.
func (tx *Tx) carrySubject(s subject, there []subject, r renaming, move bool) error {
	edited := func(record Authored) bool { return tx.Edited(tx.lock, record) }
	name := s.name
	if i := slices.IndexFunc(there, func(other subject) bool { return other.name == name }); i >= 0 {
		switch {
		case !slices.ContainsFunc(s.records, edited) && move:
			return tx.deleteAll(s.records)
		case !slices.ContainsFunc(s.records, edited):
			return nil
		case slices.ContainsFunc(there[i].records, edited):
			name += "_from_" + strings.ReplaceAll(r.from, separator, "_")
		default:
			if err := tx.deleteAll(there[i].records); err != nil {
				return err
			}
		}
	}
	for _, record := range s.records {
		put := tx.PutAuthored
		if edited(record) {
			put = func(record Authored) error { return tx.Put(record) }
		}
		renamed := r.apply(record, s.name, name)
		if move {
			if err := tx.DeleteAuthored(record); err != nil {
				return err
			}
		}
		if err := put(renamed); err != nil {
			return err
		}
	}
	return nil
}

type renaming struct{ from, to, oldRows, newRows string }

// apply returns a copy of the record that belongs to the new site.
func (r renaming) apply(record Authored, oldName, name string) Authored {
	origin := Origin{Node: yamldoc.Clone(record.origin().Node)}
	id := ChildID(r.to, name)
	replace := func(old, with string) string {
		if old == "" {
			return ""
		}
		return with
	}
	switch old := record.(type) {
	case *FailureMode:
		failure := *old
		failure.Origin, failure.ID, failure.CallSiteID, failure.GraderID = origin, id, r.to, replace(old.GraderID, GraderID(id))
		failure.Name += strings.TrimPrefix(name, oldName)
		return &failure
	case *Dimension:
		dimension := *old
		dimension.Origin, dimension.ID, dimension.CallSiteID, dimension.GraderID = origin, id, r.to, replace(old.GraderID, GraderID(id))
		dimension.Name += strings.TrimPrefix(name, oldName)
		return &dimension
	}
	grader := *record.(*Grader)
	grader.Origin, grader.ID, grader.CallSiteID = origin, GraderID(id), r.to
	grader.FailureModeID, grader.QualityDimensionID = replace(grader.FailureModeID, id), replace(grader.QualityDimensionID, id)
	grader.DatasetRefs = slices.Clone(grader.DatasetRefs)
	for i, ref := range slices.Backward(grader.DatasetRefs) {
		if ref.JSONLPath == "" || ref.JSONLPath != r.oldRows {
			continue
		}
		if grader.DatasetRefs[i].JSONLPath = r.newRows; r.newRows == "" {
			grader.DatasetRefs = slices.Delete(grader.DatasetRefs, i, i+1)
		}
	}
	return &grader
}

// moveRows appends the arriving site's rows to the target's dataset, which may be the site's own under its new name.
func (tx *Tx) moveRows(arriving, target *Site, from string) error {
	file := arriving.DatasetPath
	if !strings.HasPrefix(file, DatasetsDir+"/") || !tx.Exists(file) {
		return nil
	}
	rows, err := tx.Read(file)
	if err != nil {
		return err
	}
	field := func(id string) []byte {
		quoted, _ := json.Marshal(id) // a string always encodes
		return append([]byte(`"call_site_id":`), quoted...)
	}
	rows = bytes.ReplaceAll(rows, field(from), field(target.ID))
	tx.Remove(file)
	if target == arriving || target.DatasetPath == "" {
		target.DatasetPath = DatasetPath(target.ID)
	}
	if tx.Exists(target.DatasetPath) {
		earlier, err := tx.Read(target.DatasetPath)
		if err != nil {
			return err
		}
		rows = bytes.TrimLeft(slices.Concat(bytes.TrimRight(earlier, "\r\n"), []byte("\n"), rows), "\n")
	}
	tx.Write(target.DatasetPath, rows)
	return nil
}

// dropShards removes a site's own files, once its records have left them.
func (tx *Tx) dropShards(site *Site) error {
	gone := []string{site.File}
	for _, like := range []Record{&FailureMode{CallSiteID: site.ID}, &Dimension{CallSiteID: site.ID}} {
		file, err := like.Home()
		if err != nil {
			return err
		}
		if left, err := tx.recordNodes(file, like.layout()); err == nil && len(left) == 0 {
			gone = append(gone, file)
		}
	}
	for _, file := range gone {
		tx.Remove(file)
		tx.lock.Record(file, "")
	}
	for label, step := range tx.lock.Steps {
		step.Outputs = slices.DeleteFunc(slices.Clone(step.Outputs), func(file string) bool { return slices.Contains(gone, file) })
		if len(step.Outputs) == 0 && len(tx.lock.Steps[label].Outputs) > 0 {
			delete(tx.lock.Steps, label)
		} else {
			tx.lock.Steps[label] = step
		}
	}
	return nil
}
