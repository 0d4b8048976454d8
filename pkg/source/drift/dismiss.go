package drift

import (
	"fmt"

	"evals/pkg/base/yamldoc"
	"evals/pkg/suite/bundle"
)

const (
	// DismissedDir has a file for each call that is not to become a site, so that branches never write the same one.
	DismissedDir = bundle.PipelineDir + "/dismissed"
	// dismissedList is where release 0.1.0 kept them all.
	dismissedList = DismissedDir + ".yaml"
)

// Dismissal is a call that somebody has decided to leave without graders.
type Dismissal struct {
	ID          string             `yaml:"id" json:"id"`
	Reason      string             `yaml:"reason" json:"reason"`
	Fingerprint bundle.Fingerprint `yaml:"fingerprint" json:"fingerprint"`
	// Record is the file of the bundle that says so.
	Record string `yaml:"-" json:"record,omitempty"`
}

// Dismissed lists the calls that have been dismissed.
func Dismissed(r *bundle.Reader) (all []Dismissal, err error) {
	files, err := r.List(DismissedDir, ".yaml")
	if err != nil {
		return nil, err
	}
	for _, file := range append(files, dismissedList) {
		doc, err := r.Doc(file)
		if err != nil {
			return nil, err
		}
		for _, node := range yamldoc.Items(yamldoc.Get(doc.Root, "dismissed")) {
			entry := Dismissal{Record: file}
			yamldoc.Decode(node, &entry)
			all = append(all, entry)
		}
	}
	return all, nil
}

// Dismiss records that a site's calls are of no interest, so that they are never new again.
func Dismiss(tx *bundle.Tx, site *bundle.Site, reason string) error {
	for _, fingerprint := range site.Fingerprints() {
		if _, err := dismiss(tx, Dismissal{ID: site.ID, Reason: reason, Fingerprint: fingerprint}); err != nil {
			return err
		}
	}
	return nil
}

// dismiss returns the file that it writes. Two branches may give one id to different calls, so the name has more than that.
func dismiss(tx *bundle.Tx, entry Dismissal) (file string, err error) {
	call := entry.Fingerprint
	if file, err = bundle.ShardPath(DismissedDir, entry.ID+"-"+bundle.Hash(fmt.Append(nil, call))[:6]); err != nil {
		return "", err
	}
	node, err := yamldoc.From(map[string][]Dismissal{"dismissed": {entry}})
	if err == nil {
		tx.SetDoc(file, yamldoc.Wrap(node))
	}
	return file, err
}
