import { attrs, h } from '../lib/dom.js';
import { text } from '../lib/format.js';

const columns = ['grader_id', 'verdict', 'note', 'sample_output', 'input', 'row_id', 'sampled_verdict', 'sampled_from', 'row'];

/** A spreadsheet would run a cell that starts like a formula, so such a cell gets an apostrophe. @param {unknown} value */
const cell = (value) => `"${text(value).replace(/^(?=\s*[=+\-@]|[\t\r])/, "'").replaceAll('"', '""')}"`;

/** @param {string} name @param {string} type @param {string} content */
function download(name, type, content) {
  const href = URL.createObjectURL(new Blob([content], { type }));
  h('a', attrs({ href, download: name })).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {Data[]} labels */
export function downloadLines(labels) {
  download('labels.jsonl', 'application/jsonl', labels.map((label) => `${JSON.stringify(label)}\n`).join(''));
}

/** @param {Data[]} labels */
export function downloadSheet(labels) {
  const lines = [columns, ...labels.map((label) => columns.map((column) => label[column]))].map((cells) => `${cells.map(cell).join(',')}\r\n`);
  download('labels.csv', 'text/csv', `\ufeff${lines.join('')}`); // without the mark, Excel does not read UTF-8
}
