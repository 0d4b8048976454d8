/** @import { Result, Results } from './model.js' */
import { count, dotted, list, number, percent } from '../lib/format.js';
import { filterOn, filtered, table } from '../lib/lists.js';
import { aside, commas, empty, facts, heading, itemHref, link, mono, notice } from '../lib/widgets.js';
import { graderColumn, runAgain, statusBadge, statusName } from './parts.js';

const order = ['regressed', 'lost', 'new', 'unchanged'];

/** @param {Data} counts @param {number | undefined} mean */
function level({ pass, fail }, mean) {
  if (mean != null) return `mean ${mean.toFixed(2)}`;
  return pass + fail > 0 ? [percent(pass / (pass + fail)), aside(`${number(pass)} of ${number(pass + fail)}`)] : '–';
}

/** Why a grader counts as regressed. @type {Record<string, string>} */
const grounds = {
  first_failure: 'It never failed before',
  halved: 'Its passes halved',
  collapsed: 'Nearly all fail now',
  settled: 'What broke stays broken',
};

/** @param {Data} comparison */
function change({ change: outcome, test, loss }) {
  const why = outcome === 'regressed' && (grounds[test] ?? 'Worse by more than chance');
  return [statusBadge(outcome), aside(loss ? `It ${loss}` : why)];
}

/** One grader against the baseline. @param {Result} result */
export function comparison({ raw, samples }) {
  const { baseline } = raw;
  const rows = new Map(samples.map(({ row }) => [row.raw.id, row.index]));
  for (const { id, after } of list(baseline?.changed)) {
    if (rows.has(after.row_id)) rows.set(id, rows.get(after.row_id));
  }
  /** @param {unknown} ids @param {number} total */
  const named = (ids, total) => [
    commas(list(ids).map((id) => (rows.has(id) ? link(itemHref('row', rows.get(id)), mono(id)) : mono(id)))),
    total > list(ids).length && aside(`and ${count(total - list(ids).length, 'more row')}`),
  ];
  return baseline && facts([
    ['Change', change(baseline)],
    ['Baseline', level(baseline, baseline.mean)],
    ['Rows in both runs', number(baseline.paired)],
    ['Newly failing', named(baseline.newly_failing, baseline.newly_failing_count)],
    ['Newly passing', named(baseline.newly_fixed, baseline.newly_fixed_count)],
  ]);
}

/** @param {Results} results @param {Place} place */
export function baselineView({ run, graders }, place) {
  const compared = graders.filter(({ raw }) => raw.baseline && (raw.baseline.change !== 'new' || raw.pass_rate || raw.scores))
    .toSorted((a, b) => order.indexOf(a.raw.baseline.change) - order.indexOf(b.raw.baseline.change)
      || b.raw.baseline.newly_failing_count - a.raw.baseline.newly_failing_count);
  if (!run.baseline) return [heading('Baseline'), empty('This run was not compared with another.', runAgain(run, '--baseline last'))];
  if (compared.length === 0) return [heading('Baseline'), empty('No grader has verdicts in either run.')];
  /** @param {string} key */
  const total = (key) => compared.reduce((sum, { raw }) => sum + raw.baseline[key], 0);
  const regressed = compared.filter(({ raw }) => raw.baseline.change === 'regressed').length;
  const filters = [filterOn('change', 'Change', compared, ({ raw }) => [raw.baseline.change], statusName)];
  return [
    heading('Baseline', ['This run against ', mono(run.baseline), '. Rows that both runs graded are compared one by one.']),
    notice(regressed > 0 ? 'bad' : 'plain', dotted(`${count(regressed, 'grader')} regressed`,
      `${count(total('newly_failing_count'), 'verdict')} newly failing`, `${number(total('newly_fixed_count'))} newly passing`)),
    filtered(place, compared, 'grader', filters, (kept) => table(kept, [
      graderColumn,
      { title: 'Change', cell: ({ raw }) => change(raw.baseline) },
      { title: 'Before', style: 'figure', cell: ({ raw }) => level(raw.baseline, raw.baseline.mean) },
      { title: 'Now', style: 'figure', cell: ({ raw }) => level(raw, raw.scores?.mean) },
      { title: 'Newly failing', style: 'figure', cell: ({ raw }) => number(raw.baseline.newly_failing_count) },
      { title: 'Newly passing', style: 'figure', cell: ({ raw }) => number(raw.baseline.newly_fixed_count) },
    ])),
  ];
}
