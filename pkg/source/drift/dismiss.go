package drift

import (
	"evals/pkg/base/yamldoc"
	"evals/pkg/suite/bundle"
)

// DismissedFile lists the calls that are not to become sites.
const DismissedFile = bundle.PipelineDir + "/dismissed.yaml"

type dismissals struct {
	Entries []dismissal `yaml:"dismissed"`
}

type dismissal struct {
	ID          string             `yaml:"id" json:"id"`
	Reason      string             `yaml:"reason" json:"reason"`
	Fingerprint bundle.Fingerprint `yaml:"fingerprint" json:"fingerprint"`
}

func readDismissals(r *bundle.Reader) (*dismissals, error) {
	doc, err := r.Doc(DismissedFile)
	if err != nil {
		return nil, err
	}
	list := &dismissals{}
	yamldoc.Decode(doc.Root, list)
	return list, nil
}

// Dismiss records that a site's calls are of no interest, so that they are never new again.
func Dismiss(tx *bundle.Tx, site *bundle.Site, reason string) error {
	for _, fingerprint := range site.Fingerprints() {
		if err := dismiss(tx, dismissal{site.ID, reason, fingerprint}); err != nil {
			return err
		}
	}
	return nil
}

func dismiss(tx *bundle.Tx, entry dismissal) error {
	doc, err := tx.Doc(DismissedFile)
	if err != nil {
		return err
	}
	node, err := yamldoc.From(entry)
	if err != nil {
		return err
	}
	if !yamldoc.IsList(yamldoc.Get(doc.Root, "dismissed")) {
		yamldoc.Set(doc.Root, "dismissed", yamldoc.List())
	}
	yamldoc.Append(yamldoc.Get(doc.Root, "dismissed"), node)
	tx.Changed(DismissedFile)
	return nil
}
