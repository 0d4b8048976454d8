import { h } from './dom.js';
import { count, dotted, list, mapping, number, text, words } from './format.js';
import { aside, block, fold, highlighted, mono, structured } from './widgets.js';

/** Turns before these last ones start out folded. */
const openTurns = 4;

/** @param {string} speaker @param {unknown} content @param {unknown} toolCalls @param {string} style @param {string[]} quotes */
function turn(speaker, content, toolCalls, style, quotes) {
  const calls = list(toolCalls).map(mapping).map((call) => h('div.tool-call', 'Calls ', mono(call.name), block(call.arguments)));
  const said = text(content);
  return h(`div.turn.${style}`, h('p.speaker', speaker), said ? h('p.prose', highlighted(said, quotes)) : calls.length === 0 && aside('Empty'), calls);
}

/** A JSON output, with its strings unescaped. The raw text stays on show, as that is what is graded. @param {unknown} output */
function asFields(output) {
  try {
    const value = JSON.parse(text(output));
    return typeof value === 'object' && fold('Read the output as fields', structured(value));
  } catch {
    return null;
  }
}

/**
 * One call, or the calls of a chain, as people read a conversation.
 * @param {Data} row @param {string[]} [quotes] Words to mark: in the output if they are there, and else where they are.
 * @returns {HTMLElement}
 */
export function conversation(row, quotes = []) {
  const steps = list(row.steps).map(mapping);
  if (steps.length > 0) {
    return h('div.steps', steps.map((step, i) => h('div', h('p.kicker', dotted(`Step ${i + 1}`, step.call_site_id)), conversation(step, quotes))));
  }
  const elsewhere = quotes.filter((quote) => !text(row.output).includes(quote));
  const turns = list(row.messages).map(mapping).map((message) =>
    turn(words(message.role), message.content, message.tool_calls, message.role === 'assistant' ? 'model' : 'given', elsewhere));
  if (turns.length === 0 && row.input) turns.push(turn('Input', row.input, null, 'given', elsewhere));
  const earlier = turns.splice(0, Math.max(turns.length - openTurns, 0));
  return h('div.conversation',
    fold('System prompt', block(row.system)),
    fold(count(earlier.length, 'earlier turn'), earlier, earlier.some((each) => each.querySelector('mark'))),
    turns,
    turn('Output', row.output, row.tool_calls, 'output', quotes),
    asFields(row.output),
    row.delivered != null && row.delivered !== row.output && turn('What the user got', row.delivered, null, 'output', elsewhere),
    aside(dotted(
      row.model,
      row.finish_reason && `finished: ${text(row.finish_reason)}`,
      row.tokens_in != null && `${number(row.tokens_in)}\u00a0tokens\u00a0in`,
      row.tokens_out != null && `${number(row.tokens_out)}\u00a0tokens\u00a0out`,
      row.latency_ms != null && `${number(Math.round(row.latency_ms))}\u00a0ms`,
    )));
}
