/** @import { Result } from './model.js' */
import { rate } from '../lib/charts.js';
import { h } from '../lib/dom.js';
import { dotted, interval, list, number, percent, shellWord, words } from '../lib/format.js';
import { kindName } from '../lib/graders.js';
import { aside, badge, command, itemHref, lead, link, viewHref } from '../lib/widgets.js';

const looks = new Map([
  ['failed', ['Failed', 'bad']],
  ['fail', ['Fail', 'bad']],
  ['error', ['Error', 'warn']],
  ['invalid', ['Invalid', 'warn']],
  ['not_run', ['Not run', 'hatched']],
  ['no_rows', ['No rows', 'absent']],
  ['not_applicable', ['Not applicable', 'plain']],
  ['disabled', ['Disabled', 'struck']],
  ['scored', ['Scored', 'accent']],
  ['passed', ['Passed', 'good']],
  ['pass', ['Pass', 'good']],
  ['incomplete', ['Incomplete', 'warn']],
  ['regressed', ['Regressed', 'bad']],
  ['unchanged', ['No regression', 'plain']],
  ['new', ['New', 'accent']],
  ['lost', ['No longer graded', 'warn']],
]);

/** The wording of a verdict, a status or a change. @param {string} status */
export const statusName = (status) => looks.get(status)?.[0] ?? words(status);

/** @param {string} status */
export const statusTone = (status) => looks.get(status)?.[1] ?? 'plain';

/** @param {string} status */
export const statusBadge = (status) => badge(statusName(status), statusTone(status));

/** The command that grades the same input again. @param {Data} run @param {string} [flags] */
export function runAgain(run, flags = '') {
  const input = run.cases ? ['--target', run.cases.command] : list(run.sources).filter((path) => !/(^|[\\/])datasets$/.test(path));
  return command(['evals run', ...input.map(shellWord), flags].join(' ').trim());
}

/** @type {Column<Result>} */
export const graderColumn = {
  title: 'Grader',
  style: 'wide',
  cell: (result) => [lead(itemHref('grader', result.id), result.title), aside(dotted(result.owner, kindName(result.raw.kind)))],
};

/** @param {Result} result */
export function figure({ raw }) {
  if (raw.scores) return h('div', h('strong', raw.scores.mean.toFixed(2)), aside(`mean, on a scale of ${raw.scores.min} to ${raw.scores.min + raw.scores.counts.length - 1}`));
  const corrected = raw.calibration?.corrected_rate;
  return [raw.pass_rate && rate(raw.pass_rate), corrected && aside(`Corrected: ${percent(corrected.value)} (${interval(corrected)})`)];
}

/** The rows of each verdict. Failures and errors lead to those rows. @param {Result} result */
export function counts({ id, raw }) {
  return ['fail', 'pass', 'scored', 'error', 'not_run', 'not_applicable'].filter((verdict) => raw[verdict] > 0).map((verdict) => {
    const label = `${number(raw[verdict])} ${statusName(verdict).toLowerCase()}`;
    return h('div.count', verdict === 'fail' || verdict === 'error' ? link(viewHref('rows', { grader: id, verdict }), label) : label);
  });
}
