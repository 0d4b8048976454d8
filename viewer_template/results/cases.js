/** @import { Results } from './model.js' */
import { count, list } from '../lib/format.js';
import { table } from '../lib/lists.js';
import { itemHref, link, mono, section } from '../lib/widgets.js';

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
