// Makes one call with a client that is given no base URL in its environment, and prints the reply or the error.
import dns from "node:dns";
import { createGoogleGenerativeAI } from "@ai-sdk/google";
import { openai } from "@ai-sdk/openai";
import { AnthropicBedrock } from "@anthropic-ai/bedrock-sdk";
import Anthropic from "@anthropic-ai/sdk";
import { AnthropicVertex } from "@anthropic-ai/vertex-sdk";
import { GoogleGenAI } from "@google/genai";
import { generateText } from "ai";
import Groq from "groq-sdk";
import https from "node:https";
import OpenAI, { AzureOpenAI } from "openai";
import WebSocket from "ws";

// No name resolves, so whatever the recorder does not take fails here, and says where it was going.
dns.lookup = (host, ...rest) => {
  console.log(`direct to ${host}`);
  process.nextTick(rest.at(-1), new Error("offline"));
};

const model = "m";
const messages = [{ role: "user", content: "Where is ORD-7?" }];
const once = { maxRetries: 0 };
const chat = (client) => client.chat.completions.create({ model, messages }, once);
const message = (client) => client.messages.create({ model, messages, max_tokens: 9 }, once);
const generate = (chosen) => generateText({ model: chosen, messages, ...once });
const authClient = { getRequestHeaders: async () => new Headers({ authorization: `Bearer ${process.env.OPENAI_API_KEY}` }) };

const clients = {
  openai: () => chat(new OpenAI()),
  azure: () => chat(new AzureOpenAI({ endpoint: "https://shop.openai.azure.com", apiKey: process.env.OPENAI_API_KEY, apiVersion: "2024-10-21" })),
  ownGateway: () => chat(new OpenAI({ baseURL: process.env.OPENAI_BASE_URL ?? "https://gateway.example/v1" })),
  dotenv() {
    process.env.OPENAI_BASE_URL ??= "https://gateway.example/v1";
    return chat(new OpenAI());
  },
  anthropic: () => message(new Anthropic()),
  profile: () => message(new Anthropic({ profile: "work" })),
  vertex: () => message(new AnthropicVertex({ region: "us-east5", projectId: "p", authClient })),
  bedrock: () => message(new AnthropicBedrock({ awsRegion: "us-east-1", awsAccessKey: "a", awsSecretKey: "b" })),
  google: () => new GoogleGenAI({}).models.generateContent({ model, contents: "Where is ORD-7?" }),
  groq: () => chat(new Groq()),
  aiOpenAI: () => generate(openai(model)),
  aiGoogle: () => generate(createGoogleGenerativeAI({ apiKey: process.env.OPENAI_API_KEY })(model)),
  aiGateway: () => generate("openai/m"),
  async held() {
    const [system, question] = ["You look up orders.", messages[0].content];
    const thread = new Anthropic().beta.messages.thread({ model, system, max_tokens: 9 });
    const { content } = await thread.send(messages[0]);
    await thread.stream({ role: "user", content: [{ type: "tool_result", tool_use_id: content.at(-1).id, content: "Shipped." }] }).finalMessage();
    const { interactions } = new GoogleGenAI({});
    const { id } = await interactions.create({ model, system_instruction: system, input: [{ type: "text", text: question }] });
    const input = [{ type: "function_result", call_id: "call_1", result: "Shipped." }];
    for await (const event of await interactions.create({ model, system_instruction: system, previous_interaction_id: id, input, stream: true })) console.log(event.event_type);
  },
  https: () =>
    new Promise((resolve, reject) => {
      const options = { method: "POST", headers: { authorization: process.env.OPENAI_API_KEY } };
      const request = https.request("https://api.x.ai/v1/chat/completions", options, (reply) => reply.resume().on("end", resolve));
      request.on("error", reject).end(JSON.stringify({ model, messages }));
    }),
  websocket: () => new Promise((resolve, reject) => new WebSocket("wss://api.openai.com/v1/responses").on("open", resolve).on("error", reject)),
};

await clients[process.argv[2]]().then(
  () => console.log("answered"),
  (error) => console.log(`failed: ${error.message}`),
);
