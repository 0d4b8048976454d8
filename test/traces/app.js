// A small traced product. Usage: node app.js LIBRARY BASE_URL OUT_DIR
// Spans go to OUT_DIR as OTLP/JSON and protobuf, and to standard output through the console exporter.
import { writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';

// Instrumentation patches a module as it is required.
const require = createRequire(import.meta.url);
const { metrics, trace } = require('@opentelemetry/api');
const { logs } = require('@opentelemetry/api-logs');
const otlp = require('@opentelemetry/otlp-transformer');
const logSDK = require('@opentelemetry/sdk-logs');
const traceSDK = require('@opentelemetry/sdk-trace-node');

const [library, baseURL, out] = process.argv.slice(2);
const spans = new traceSDK.InMemorySpanExporter();
const records = new logSDK.InMemoryLogRecordExporter();
const exporters = [spans, new traceSDK.ConsoleSpanExporter()];
new traceSDK.NodeTracerProvider({ spanProcessors: exporters.map((each) => new traceSDK.SimpleSpanProcessor(each)) }).register();
const logger = new logSDK.LoggerProvider({ processors: [new logSDK.SimpleLogRecordProcessor({ exporter: records })] });
logs.setGlobalLoggerProvider(logger);

/** @typedef {(system: string, prompt: string) => Promise<string>} Ask */

/** @returns {Ask} */
function openAI() {
  const client = new (require('openai').OpenAI)({ baseURL, apiKey: 'none', maxRetries: 0 });
  return async (system, prompt) => {
    const messages = [{ role: 'system', content: system }, { role: 'user', content: prompt }];
    return (await client.chat.completions.create({ model: 'small', messages })).choices[0].message.content;
  };
}

/** @type {Record<string, () => Ask>} */
const libraries = {
  vercel() {
    const model = require('@ai-sdk/openai').createOpenAI({ baseURL, apiKey: 'none' }).chat('small');
    return async (system, prompt) =>
      (await require('ai').generateText({ model, system, prompt, maxRetries: 0, experimental_telemetry: { isEnabled: true } })).text;
  },
  opentelemetry() {
    const { OpenAIInstrumentation } = require('@opentelemetry/instrumentation-openai');
    new OpenAIInstrumentation({ captureMessageContent: true }).setMeterProvider(metrics.getMeterProvider());
    return openAI();
  },
  openinference() {
    new (require('@arizeai/openinference-instrumentation-openai').OpenAIInstrumentation)().enable();
    return openAI();
  },
};

const ask = libraries[library]();
for (const [day, name] of ['Ada Lin', 'Bo', 'Chen Wu', 'Dara'].entries()) {
  await trace.getTracer('shop').startActiveSpan('handle_ticket', async (span) => {
    try {
      const summary = await ask(`Today is 2026-03-1${day}.\nSummarise the ticket in one line.`, `It's late. Write to c${day}@example.com`);
      await ask(`You write to ${name} for the shop. Never promise a refund.`, day === 3 ? 'FAIL' : `Notes: ${summary}`);
    } catch (error) {
      if (day !== 3) throw error;
    }
    span.end();
  });
}

await logger.forceFlush();
writeFileSync(`${out}/spans.json`, otlp.JsonTraceSerializer.serializeRequest(spans.getFinishedSpans()));
writeFileSync(`${out}/spans.pb`, otlp.ProtobufTraceSerializer.serializeRequest(spans.getFinishedSpans()));
writeFileSync(`${out}/logs.json`, otlp.JsonLogsSerializer.serializeRequest(records.getFinishedLogRecords()));
writeFileSync(`${out}/logs.pb`, otlp.ProtobufLogsSerializer.serializeRequest(records.getFinishedLogRecords()));
