// An agent that calls two tools at once and then answers. Usage: node agent.js PRODUCER BASE_URL
// Its spans go to standard output as OTLP/JSON, and nowhere else.
import { createRequire } from 'node:module';

// Instrumentation patches a module as it is required.
const require = createRequire(import.meta.url);
const otlp = require('@opentelemetry/otlp-transformer');
const traceSDK = require('@opentelemetry/sdk-trace-node');

const [producer, baseURL] = process.argv.slice(2);
const spans = new traceSDK.InMemorySpanExporter();
new traceSDK.NodeTracerProvider({ spanProcessors: [new traceSDK.SimpleSpanProcessor(spans)] }).register();

const system = 'You answer for a bicycle shop. Never promise a date.';
const question = { role: 'user', content: 'Is my bicycle ready?' };
const parameters = { type: 'object', properties: { part: { type: 'string' } } };
const tool = { name: 'stock', description: 'Counts a part', parameters };
const settings = { apiKey: 'none', maxRetries: 0 };
const openAI = () => new (require('openai').OpenAI)({ ...settings, baseURL: `${baseURL}/v1` });

/** @param {any} client */
async function chat(client) {
  const request = { model: 'small', tools: [{ type: 'function', function: tool }] };
  const messages = [{ role: 'system', content: system }, question];
  const { message } = (await client.chat.completions.create({ ...request, messages })).choices[0];
  const results = message.tool_calls.map((/** @type {any} */ call) => ({ role: 'tool', tool_call_id: call.id, content: 'in stock' }));
  await client.chat.completions.create({ ...request, messages: [...messages, message, ...results] });
}

/** @param {any} client */
async function responses(client) {
  const request = { model: 'small', instructions: system, tools: [{ type: 'function', ...tool }] };
  const { output } = await client.responses.create({ ...request, input: [question] });
  const results = output.slice(1).map((/** @type {any} */ call) => ({ type: 'function_call_output', call_id: call.call_id, output: 'in stock' }));
  await client.responses.create({ ...request, input: [question, ...output, ...results] });
}

/** @param {number} [maxContentBytes] */
async function anthropic(maxContentBytes) {
  const client = new (require('@anthropic-ai/sdk').Anthropic)({ ...settings, baseURL, openTelemetry: { traces: { contentMode: 'content', maxContentBytes } } });
  const request = { model: 'small', max_tokens: 99, system, tools: [{ name: tool.name, input_schema: parameters }] };
  const { content } = await client.messages.create({ ...request, messages: [question] });
  const results = content.slice(1).map((/** @type {any} */ call) => ({ type: 'tool_result', tool_use_id: call.id, content: 'in stock' }));
  await client.messages.create({ ...request, messages: [question, { role: 'assistant', content }, { role: 'user', content: results }] });
}

/**
 * @param {any} model
 * @param {any[]} callbacks
 */
async function langChain(model, callbacks = []) {
  const { ToolMessage } = require('@langchain/core/messages');
  const bound = model.bindTools([{ type: 'function', function: tool }]);
  const messages = [{ role: 'system', content: system }, question];
  const reply = await bound.invoke(messages, { callbacks });
  const results = reply.tool_calls.map((/** @type {any} */ call) => new ToolMessage({ name: call.name, tool_call_id: call.id, content: 'in stock' }));
  await bound.invoke([...messages, reply, ...results], { callbacks });
  await require('@langchain/core/callbacks/promises').awaitAllCallbacks();
}

/** @param {boolean} useResponsesApi */
const chatOpenAI = (useResponsesApi) =>
  new (require('@langchain/openai').ChatOpenAI)({ ...settings, model: 'small', useResponsesApi, configuration: { baseURL: `${baseURL}/v1` } });

/** @param {boolean} recordOutputs */
async function aiSDK(recordOutputs) {
  const ai = await import('ai7');
  ai.registerTelemetry(new (await import('@ai-sdk/otel')).OpenTelemetry());
  const model = require('@ai-sdk/openai').createOpenAI({ ...settings, baseURL: `${baseURL}/v1` }).chat('small');
  const stock = ai.tool({ inputSchema: ai.jsonSchema(parameters), execute: async () => 'in stock' });
  await ai.generateText({ model, system, messages: [question], tools: { stock }, stopWhen: ai.stepCountIs(2), telemetry: { recordOutputs } });
}

/** @param {object} [traceConfig] */
function openInference(traceConfig) {
  new (require('@arizeai/openinference-instrumentation-openai').OpenAIInstrumentation)({ traceConfig }).enable();
  return openAI();
}

function openInferenceLangChain() {
  const { LangChainInstrumentation } = require('@arizeai/openinference-instrumentation-langchain');
  new LangChainInstrumentation().manuallyInstrument(require('@langchain/core/callbacks/manager'));
}

/** @type {Record<string, () => Promise<void>>} */
const producers = {
  'ai-sdk': () => aiSDK(true),
  'ai-sdk-hidden': () => aiSDK(false),
  anthropic: () => anthropic(),
  'anthropic-hidden': () => anthropic(120),
  'langfuse-chat': () => chat(require('@langfuse/openai').observeOpenAI(openAI())),
  'langfuse-responses': () => responses(require('@langfuse/openai').observeOpenAI(openAI())),
  'langfuse-langchain': () => langChain(chatOpenAI(false), [new (require('@langfuse/langchain').CallbackHandler)()]),
  'openinference-responses': () => responses(openInference()),
  'openinference-hidden': () => chat(openInference({ hideOutputs: true })),
  'openinference-langchain'() {
    openInferenceLangChain();
    return langChain(chatOpenAI(true));
  },
  'openinference-langchain-anthropic'() {
    openInferenceLangChain();
    return langChain(new (require('@langchain/anthropic').ChatAnthropic)({ ...settings, model: 'small', anthropicApiUrl: baseURL }));
  },
  openllmetry() {
    new (require('@traceloop/instrumentation-openai').OpenAIInstrumentation)({ enrichTokens: false }).enable();
    return chat(openAI());
  },
};

await producers[producer]();
await new Promise((resolve) => setImmediate(resolve)); // some end their spans after they return
process.stdout.write(otlp.JsonTraceSerializer.serializeRequest(spans.getFinishedSpans()));
