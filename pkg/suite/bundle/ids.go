package bundle

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

const (
	separator       = "::"
	graderSuffix    = separator + "grader"
	maxSegmentBytes = 200
)

// IDRule is the name that findings about an id which fails CheckID carry.
const IDRule = "safe-id"

// ChildID is the id of a site's or chain's failure mode or dimension.
func ChildID(owner, name string) string { return owner + separator + name }

// GraderID is the id of the grader of a failure mode or dimension.
func GraderID(subjectID string) string { return subjectID + graderSuffix }

// SubjectID is the id of the failure mode or dimension that a grader with that id grades.
func SubjectID(graderID string) string { return strings.TrimSuffix(graderID, graderSuffix) }

// CheckID refuses an id that could not safely become a path.
func CheckID(id string) error {
	for segment := range strings.SplitSeq(id, separator) {
		switch {
		case !utf8.ValidString(segment) || strings.Trim(segment, ". ") == "" || strings.ContainsAny(segment, "/\\\x00"):
			return fmt.Errorf(`the id %q cannot be a file name: no part between "::" may be empty or only dots, or hold / or \`, id)
		case 3*len(segment) > maxSegmentBytes && len(EscapeName(segment)) > maxSegmentBytes: // an escape takes three bytes
			return fmt.Errorf("the id %.40q… is too long for a file name: the limit is %d bytes between \"::\"", id, maxSegmentBytes)
		}
	}
	return nil
}
