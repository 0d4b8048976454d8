// Sends one conversation, with an image, tools and a reply schema, through the client that is named, as that client spells it.
import Anthropic from "@anthropic-ai/sdk";
import { GoogleGenAI } from "@google/genai";
import OpenAI from "openai";

const model = "m";
const system = "You look up orders.";
const png = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
const [question, aside, answer, followUp] = ["Where are these?\nIt's «urgent».", "Let me look.", "One has shipped.", "And the other?"];
const closed = (properties) => ({ type: "object", properties, required: Object.keys(properties), additionalProperties: false });
const schema = closed({ why: { type: "string" }, answer: { type: "string", enum: ["yes", "no"] } });
const tools = [
  { name: "lookup", description: "Finds an order.", parameters: closed({ order: { type: "string" }, deep: { type: "boolean" } }) },
  { name: "escalate", description: "Calls a person.", parameters: closed({}) },
];
const calls = [
  { id: "call_a", name: "lookup", args: { order: "ORD-7", deep: true }, result: { status: "shipped" } },
  { id: "call_b", name: "lookup", args: { order: "ORD-8", deep: false }, result: { status: "lost", at: [1, 2] } },
];
const text = (words, type = "text") => ({ type, text: words });
const ending = [{ role: "assistant", content: answer }, { role: "user", content: followUp }];

const clients = {
  "openai-chat": () => new OpenAI().chat.completions.create({
    model, max_tokens: 300, temperature: 0.25, reasoning_effort: "low",
    tools: tools.map((tool) => ({ type: "function", function: tool })),
    tool_choice: { type: "function", function: { name: "lookup" } },
    response_format: { type: "json_schema", json_schema: { name: "reply", strict: true, schema } },
    messages: [
      { role: "system", content: system },
      { role: "user", content: [text(question), { type: "image_url", image_url: { url: `data:image/png;base64,${png}` } }] },
      { role: "assistant", content: aside, tool_calls: calls.map(({ id, name, args }) => ({ id, type: "function", function: { name, arguments: JSON.stringify(args) } })) },
      ...calls.map(({ id, result }) => ({ role: "tool", tool_call_id: id, content: JSON.stringify(result) })),
      ...ending,
    ],
  }),
  "openai-responses": () => new OpenAI().responses.create({
    model, max_output_tokens: 300, temperature: 0.25, reasoning: { effort: "low" }, store: false, instructions: system,
    tools: tools.map((tool) => ({ type: "function", strict: false, ...tool })),
    tool_choice: { type: "function", name: "lookup" },
    text: { format: { type: "json_schema", name: "reply", strict: true, schema } },
    input: [
      { role: "user", content: [text(question, "input_text"), { type: "input_image", detail: "auto", image_url: `data:image/png;base64,${png}` }] },
      { role: "assistant", content: aside },
      ...calls.map(({ id, name, args }) => ({ type: "function_call", call_id: id, name, arguments: JSON.stringify(args) })),
      ...calls.map(({ id, result }) => ({ type: "function_call_output", call_id: id, output: JSON.stringify(result) })),
      ...ending,
    ],
  }),
  anthropic: () => new Anthropic().messages.create({
    model, max_tokens: 300, temperature: 0.25, system,
    tools: tools.map(({ name, description, parameters }) => ({ name, description, input_schema: parameters })),
    tool_choice: { type: "tool", name: "lookup" },
    output_config: { effort: "low", format: { type: "json_schema", schema } },
    messages: [
      { role: "user", content: [text(question), { type: "image", source: { type: "base64", media_type: "image/png", data: png } }] },
      { role: "assistant", content: [text(aside), ...calls.map(({ id, name, args }) => ({ type: "tool_use", id, name, input: args }))] },
      { role: "user", content: calls.map(({ id, result }) => ({ type: "tool_result", tool_use_id: id, content: JSON.stringify(result) })) },
      ...ending.map(({ role, content }) => ({ role, content: [text(content)] })),
    ],
  }),
  gemini: () => new GoogleGenAI({}).models.generateContent({
    model,
    config: {
      maxOutputTokens: 300, temperature: 0.25, thinkingConfig: { thinkingLevel: "LOW" }, systemInstruction: { parts: [{ text: system }] },
      tools: [{ functionDeclarations: tools.map(({ name, description, parameters }) => ({ name, description, parametersJsonSchema: parameters })) }],
      toolConfig: { functionCallingConfig: { mode: "ANY", allowedFunctionNames: ["lookup"] } },
      responseMimeType: "application/json", responseJsonSchema: schema,
    },
    contents: [
      { role: "user", parts: [{ text: question }, { inlineData: { mimeType: "image/png", data: png } }] },
      {
        role: "model",
        parts: [{ text: aside }, ...calls.map(({ id, name, args }, i) => ({ functionCall: { id, name, args }, thoughtSignature: i ? undefined : "skip_thought_signature_validator" }))],
      },
      { role: "user", parts: calls.map(({ id, name, result }) => ({ functionResponse: { id, name, response: result } })) },
      { role: "model", parts: [{ text: answer }] },
      { role: "user", parts: [{ text: followUp }] },
    ],
  }),
};

await clients[process.argv[2]]();
