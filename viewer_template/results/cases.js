/** @import { Results } from './model.js' */
import { h } from '../lib/dom.js';
import { count, groupBy, list } from '../lib/format.js';
import { paged, table } from '../lib/lists.js';
import { aside, block, fold, itemHref, link, mono, section } from '../lib/widgets.js';
import { beforeAndAfter } from './baseline.js';

/** The cases of `run --target` that gave no steady verdict. @param {Results} results */
export function unsteadyCases({ run: { cases }, byId }) {
  /** @type {Column<Data>} */
  const caseColumn = { title: 'Case', style: 'wide', cell: (each) => mono(each.case) };
  return cases && [
    section('Cases that did not finish', table(list(cases.errors), [
      caseColumn,
      { title: 'Why', cell: (each) => each.reason },
      { title: 'In', style: 'figure', cell: (each) => `${each.runs} of ${count(cases.repeat, 'run')}` },
    ])),
    section('Flaky cases', table(list(cases.flaky), [
      caseColumn,
      { title: 'Grader', cell: ({ grader }) => link(itemHref('grader', grader), byId.get(grader)?.title ?? grader) },
      { title: 'Failed in', style: 'figure', cell: (each) => `${each.failed} of ${count(each.runs, 'run')}` },
    ])),
  ];
}

/** What `run --replay` found changed in the requests. Cases with the same change share a card, and those that broke come first. @param {Results} results */
export function changedRequests({ run, graders }) {
  const broke = new Set(graders.flatMap(({ raw }) => list(raw.baseline?.newly_failing)));
  /** @param {Data} change */
  const rank = (change) => (broke.has(change.case) ? 0 : change.before === change.after ? 2 : 1);
  const changes = list(run.cases?.replay?.changes).filter((change) => change.before).toSorted((a, b) => rank(a) - rank(b));
  /** @param {Data} change */
  const outputs = (change) => h('div.spaced', aside(mono(change.case), broke.has(change.case) && ' fails now'), beforeAndAfter(change.before, change.after));
  return section('Requests that changed', paged([...groupBy(changes, (change) => [change.lines.join('\n')])], ([lines, [first, ...others]]) =>
    h('div.card', block(lines), outputs(first),
      fold(`The same change in ${count(others.length, 'more case')}`, paged(others, outputs, 'spaced', 10))), 'spaced', 3));
}
