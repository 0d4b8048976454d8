import { list, text, words } from '../lib/format.js';
import { searchable } from '../lib/lists.js';

/**
 * @typedef {{raw: Data, id: string, title: string, owner: string, search: string, definition: Data, samples: Sample[]}} Result
 * @typedef {{result: Result, row: Row, verdict: string, score?: number, reason: string, search: string}} Sample
 * @typedef {{raw: Data, index: number, search: string, samples: Sample[]}} Row
 * @typedef {ReturnType<typeof buildResults>} Results
 */

/** All the words of a call. @param {Data} call @returns {unknown[]} */
function spoken(call) {
  return [call.id, call.input, call.output, call.tool_calls, ...list(call.messages).map((message) => message.content), ...list(call.steps).flatMap(spoken)];
}

/** @param {Data} data */
export function buildResults(data) {
  const [definitions, sampled, titles] = [data.definitions, data.samples.graders, data.titles].map((each) => new Map(Object.entries(each)));
  /** @type {Row[]} */
  const rows = list(data.samples.rows).map((raw, index) => ({ raw, index, search: searchable(...spoken(raw)), samples: [] }));
  const graders = list(data.run.graders).map((raw) => {
    const owner = text(titles.get(raw.owner)) || raw.owner;
    /** @type {Result} */
    const result = {
      raw, id: raw.id, title: words(raw.name) || raw.id, owner,
      search: searchable(raw.id, raw.name, owner), definition: definitions.get(raw.id) ?? {}, samples: [],
    };
    result.samples = list(sampled.get(raw.id)).map((sample) =>
      ({ reason: '', ...sample, result, row: rows[sample.row], search: sample.reason ? `${result.search} ${searchable(sample.reason)}` : result.search }));
    for (const sample of result.samples) sample.row.samples.push(sample);
    return result;
  });
  return {
    run: /** @type {Data} */ (data.run),
    history: list(data.history),
    calibrations: list(data.calibrations),
    graders,
    byId: new Map(graders.map((result) => [result.id, result])),
    rows,
    samples: graders.flatMap((result) => result.samples),
  };
}
