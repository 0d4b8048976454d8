package bundle

// Scanned is the part of a site that comes from the scanner.
type Scanned struct {
	// Provisional marks an id made by code, which discovery may still rename or split.
	Provisional bool `yaml:"provisional" json:"provisional,omitempty"`
}
