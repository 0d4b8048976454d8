package words

import "strings"

// Choices lists accepted values for a message.
func Choices(values []string) string {
	const most = 30
	switch {
	case len(values) == 0:
		return "(there are none)"
	case len(values) > most:
		return strings.Join(values[:most], ", ") + ", …"
	}
	return strings.Join(values, ", ")
}
