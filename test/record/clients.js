// Calls each SDK as a product would, streamed and not, and prints the text that each one returned.
import { anthropic } from "@ai-sdk/anthropic";
import { createGoogleGenerativeAI } from "@ai-sdk/google";
import { openai } from "@ai-sdk/openai";
import Anthropic from "@anthropic-ai/sdk";
import { GoogleGenAI } from "@google/genai";
import { generateText, jsonSchema, streamText } from "ai";
import { Ollama } from "ollama";
import OpenAI from "openai";

const model = "m";
const system = "You look up orders.";
const prompt = "Where is ORD-7?";
const user = { role: "user", content: prompt };
const messages = [{ role: "system", content: system }, user];

async function joined(chunks, textOf) {
  let text = "";
  for await (const chunk of await chunks) text += textOf(chunk) ?? "";
  return text;
}

const official = {
  async openai() {
    const { chat, responses } = new OpenAI();
    const request = { model, instructions: system, input: prompt };
    return [
      (await chat.completions.create({ model, messages })).choices[0].message.content,
      await chat.completions.stream({ model, messages, stream_options: { include_usage: true } }).finalContent(),
      (await responses.create(request)).output_text,
      await joined(responses.create({ ...request, stream: true }), (event) => (event.type === "response.output_text.delta" ? event.delta : "")),
    ];
  },
  async anthropic() {
    const client = new Anthropic();
    const request = { model, system, messages: [user], max_tokens: 100 };
    return [(await client.messages.create(request)).content[1].text, await client.messages.stream(request).finalText()];
  },
  async google() {
    const { models } = new GoogleGenAI({});
    const request = { model, contents: prompt, config: { systemInstruction: system } };
    return [(await models.generateContent(request)).text, await joined(models.generateContentStream(request), (chunk) => chunk.text)];
  },
  async ollama() {
    const client = new Ollama({ host: process.env.OLLAMA_HOST }); // it reads no variable itself
    return [
      (await client.chat({ model, messages })).message.content,
      await joined(client.chat({ model, messages, stream: true }), (chunk) => chunk.message.content),
    ];
  },
};

async function aiSdk() {
  const google = createGoogleGenerativeAI({ baseURL: `${process.env.GOOGLE_GEMINI_BASE_URL}/v1beta` }); // nor does this
  const tools = { lookup: { inputSchema: jsonSchema({ type: "object", properties: { id: { type: "string" } } }) } };
  const texts = [];
  for (const provided of [openai(model), openai.chat(model), anthropic(model), google(model)]) {
    const request = { model: provided, system, prompt, tools, maxOutputTokens: 100 };
    texts.push((await generateText(request)).text, await streamText(request).text);
  }
  return texts;
}

const texts = [];
for (const client of process.argv[2] === "ai" ? [aiSdk] : Object.values(official)) texts.push(...(await client()));
console.log(JSON.stringify(texts));
