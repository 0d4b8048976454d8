package llm

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// isMedia knows the types of the parts that hold an image, a sound or a file.
func isMedia(kind string) bool {
	switch strings.TrimPrefix(strings.TrimPrefix(kind, "anthropic_"), "input_") {
	case "image", "image_url", "audio", "video", "video_url", "file", "document", "blob", "uri", "media":
		return true
	}
	return false
}

// MediaMarks returns the types of the parts whose places a text marks, as in "[image]".
func MediaMarks(text string) (kinds []string) {
	if !strings.Contains(text, "]") {
		return nil
	}
	for line := range strings.Lines(text) {
		line = strings.TrimSuffix(line, "\n")
		if len(line) > 2 && line[0] == '[' && line[len(line)-1] == ']' && isMedia(line[1:len(line)-1]) {
			kinds = append(kinds, line[1:len(line)-1])
		}
	}
	return kinds
}

// NoteLostMedia gives a part without data to each mark in a message that has lost its parts, so that a judge is not asked about what it cannot see.
func (row *Row) NoteLostMedia() {
	shared := true
	for i, message := range row.Messages {
		if message.Parts != nil {
			continue
		}
		for _, kind := range MediaMarks(message.Content) {
			if shared {
				row.Messages, shared = slices.Clone(row.Messages), false
			}
			row.Messages[i].Parts = append(row.Messages[i].Parts, jsontext.Value(`{"type":"`+kind+`"}`))
		}
	}
}
