// How both pages speak of a grader: its kind, policy, levels and calibration.
import { rate } from './charts.js';
import { attrs, h } from './dom.js';
import { count, dotted, mapping, moment, number, text, words } from './format.js';
import { aside, badge, facts } from './widgets.js';

const kinds = new Map([['llm_judge', 'Judge'], ['deterministic', 'Check'], ['score', 'Score'], ['execution', 'Execution'], ['agentic', 'Agent']]);

/** @param {string} kind */
export const kindName = (kind) => kinds.get(kind) ?? (words(kind) || 'Unknown');

const policies = new Map([['block', 'Fails the run'], ['warn', 'Warns'], ['report', 'Reported only'],
  ['none', 'Nothing, as it gives no verdict'], ['incomplete', 'It gives no verdict, so a run that needs one ends as incomplete']]);

/** What a failure does to a run. @param {string} policy */
export const policyName = (policy) => policies.get(policy);

/** What each score means, the highest first. @param {unknown} rubricLevels */
export function levelsOf(rubricLevels) {
  const levels = Object.entries(mapping(rubricLevels)).sort(([a], [b]) => Number(b) - Number(a));
  return levels.length > 0 && h('div.levels', facts(levels.map(([score, anchor]) => [score, text(anchor)])));
}

const trust = new Map([
  ['calibrated', ['Calibrated', 'good']],
  ['too_few_labels', ['Too few labels', 'warn']],
  ['no_better_than_chance', ['No better than chance', 'bad']],
  ['model_labelled', ['Model-labelled, not held out', 'warn']],
  ['stale', ['Calibration is stale', 'warn']],
]);

/** @param {string} [status] */
export function trustBadge(status = '') {
  const [label, tone] = trust.get(status) ?? ['Unmeasured', 'absent'];
  return badge(label, tone);
}

/** @param {Data} counts */
function confusion(counts) {
  /** @param {string} scope @param {string} title */
  const th = (scope, title) => h('th', attrs({ scope }), title);
  return h('table.confusion',
    h('tr', h('td'), th('col', 'Grader passed'), th('col', 'Grader failed')),
    h('tr', th('row', 'Labelled pass'), h('td.agrees', number(counts.true_pass)), h('td', number(counts.false_fail))),
    h('tr', th('row', 'Labelled fail'), h('td', number(counts.false_pass)), h('td.agrees', number(counts.true_fail))));
}

/** One measurement of a grader against people's labels. @param {Data} measured @param {string} [status] */
export function calibration(measured, status = measured.status) {
  const needs = [measured.need_pass > 0 && count(measured.need_pass, 'more pass label'), measured.need_fail > 0 && count(measured.need_fail, 'more fail label')];
  return h('div.spaced',
    h('div.badges', trustBadge(status), aside(dotted(measured.judge, moment(measured.measured_at)))),
    status === 'stale' ? h('p', 'The grader or its model has changed since it was measured, so the figures no longer hold.') : [
      facts([
        ['Passes accepted (TPR)', measured.tpr_interval && rate(measured.tpr_interval)],
        ['Failures caught (TNR)', measured.tnr_interval && rate(measured.tnr_interval)],
        ['Kappa', measured.kappa != null && [h('strong', measured.kappa.toFixed(2)), aside('0 is chance, and 1 is full agreement')]],
        ['Needs', needs.filter(Boolean).join(' and ')],
      ]),
      confusion(measured.confusion),
      measured.weighted && aside('The labelled rows were drawn by verdict. The rates allow for that; the table gives plain counts.'),
    ]);
}
