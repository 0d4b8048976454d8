package wire

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"evals/pkg/llm"
)

// unsignedCall is Google's stand-in for a signature. From Gemini 3 on, a turn's first call of a tool is refused without one.
const unsignedCall = "skip_thought_signature_validator"

func (t *translator) writeGemini(turns []turn) {
	var contents []object
	wantsSignature := !strings.Contains(t.Model, "gemini-1") && !strings.Contains(t.Model, "gemini-2")
	for _, u := range turns {
		role, parts := llm.RoleUser, u.blocks(geminiText, geminiFile)
		switch u.role {
		case llm.RoleAssistant:
			role = "model"
		case llm.RoleTool:
			parts = []object{{"functionResponse": geminiResult(&u)}}
		}
		for i, c := range u.calls {
			part := object{"functionCall": object{"id": c.id, "name": c.name, "args": c.arguments}}
			if parts = append(parts, part); i == 0 && wantsSignature {
				part["thoughtSignature"] = unsignedCall
			}
		}
		contents = addBlocks(contents, role, "parts", parts)
	}
	if t.body["contents"] = contents; t.System != "" {
		t.set("systemInstruction.parts", []object{geminiText(t.System)})
	}
	if t.Tools != nil {
		t.body["tools"] = []object{{"functionDeclarations": t.functions("parametersJsonSchema")}}
	}
	choice, strict := t.ToolChoice, slices.ContainsFunc(t.Tools, func(tool llm.Tool) bool { return tool.Strict })
	if choice == nil && strict {
		choice = &llm.ToolChoice{Mode: "auto"}
	}
	if choice != nil {
		mode := map[string]string{"auto": "AUTO", "none": "NONE", "required": "ANY"}[choice.Mode]
		if mode == "AUTO" && (strict || choice.Names != nil) {
			mode = "VALIDATED"
		}
		if t.set("toolConfig.functionCallingConfig.mode", mode); choice.Names != nil {
			t.set("toolConfig.functionCallingConfig.allowedFunctionNames", choice.Names)
		}
	}
	if t.Format != nil {
		if t.set("generationConfig.responseMimeType", "application/json"); t.Format.Schema != nil {
			t.set("generationConfig.responseJsonSchema", standardSchema(t.Format.Schema))
		}
	}
}

func geminiText(text string) object { return object{"text": text} }

func geminiFile(file attachment) object {
	if file.address != "" {
		return object{"fileData": object{"fileUri": file.address}}
	}
	return object{"inlineData": object{"mimeType": file.mediaType, "data": file.data}}
}

// geminiResult wraps a result that is no JSON object, under the keys that the API gives a meaning.
func geminiResult(u *turn) object {
	text, onlyText := u.plain()
	result := object{"id": u.answers.id, "name": u.answers.name, "response": object{"output": text}}
	if value := jsontext.Value(text); u.failed {
		result["response"] = object{"error": text}
	} else if value.Kind() == '{' && value.IsValid() {
		result["response"] = value
	}
	if !onlyText {
		result["parts"] = slices.DeleteFunc(u.blocks(geminiText, geminiFile), func(part object) bool { return part["text"] != nil })
	}
	return result
}
