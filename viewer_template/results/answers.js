// The first screen of a run: what is failing, how often, how far to trust that, and what to do next.
/** @import { Result, Results } from './model.js' */
import { h } from '../lib/dom.js';
import { count, dotted, evals, interval, list, number, percent } from '../lib/format.js';
import { policyName, trustBadge } from '../lib/graders.js';
import { aside, badge, badges, itemHref, lead, link, prose, severityBadge, todo, viewHref } from '../lib/widgets.js';
import { judgesDryRun, runAgain, statusBadge, unitOf } from './parts.js';

const shownFailures = 4;

/** Those that the gate objects to come first. @param {Results} results */
const failingGraders = ({ graders }) => graders.filter(({ raw }) => raw.fail > 0)
  .toSorted((a, b) => Number(b.summary.objection === 'failed') - Number(a.summary.objection === 'failed'));

/** @param {Result} result */
const failingRows = ({ id }) => viewHref('rows', { grader: id, verdict: 'fail' });

/** @param {Results} results @param {Result} result */
function failure(results, result) {
  const { raw, judge, summary } = result;
  const corrected = judge?.corrected_rate;
  return h('div.entry',
    h('div.entry-head', lead(itemHref('grader', result.id), result.title),
      badges(raw.severity && severityBadge(raw.severity), summary.status !== 'failed' && statusBadge(summary.status),
        judge ? trustBadge(judge.status) : badge('Decided by code'))),
    h('p', link(failingRows(result), `Fails ${number(raw.fail)} of ${count(raw.pass + raw.fail, unitOf(results))}`),
      corrected && `; about ${percent(1 - corrected.value)} (${interval({ low: 1 - corrected.high, high: 1 - corrected.low })}) without the judge’s mistakes`),
    aside(dotted(result.owner, summary.objection === 'failed' ? policyName('block') : 'Does not fail the run')));
}

/** @param {Results} results */
export function failing(results) {
  const all = failingGraders(results);
  const silent = results.graders.filter(({ raw }) => !raw.pass_rate && !raw.scores && raw.status !== 'disabled').length;
  const leftOut = list(results.run.left_out).length;
  return [
    all.length > 0 ? h('div.entries', all.slice(0, shownFailures).map((result) => failure(results, result))) : prose('No grader found a failure.'),
    aside(all.length > shownFailures && `${number(all.length - shownFailures)} more are in the table below. `,
      silent > 0 && `${count(silent, 'grader')} neither passed nor failed anything. `, leftOut > 0 && `The filters left out ${count(leftOut, 'grader')}.`),
  ];
}

/** @param {Results} results */
export function nextSteps(results) {
  const { run, graders, evalsDir } = results;
  const [worst] = failingGraders(results);
  const worse = graders.some(({ summary }) => summary.change === 'regressed' || summary.change === 'lost') || list(run.losses).length > 0;
  const broken = graders.filter(({ raw }) => raw.status === 'invalid').length;
  const waiting = run.judge ? 0 : graders.filter(({ raw }) => raw.not_run > 0 && raw.decided_by === 'judge').length;
  const unmeasured = graders.filter(({ raw, judge }) => raw.calibration && raw.pass_rate && judge?.status !== 'calibrated').length;
  const saved = run.baseline_is_file ? run.baseline : `${evalsDir}/baseline.json`;
  const save = runAgain(results, { baseline: false, 'save-baseline': saved });
  return todo([
    worse && ['See what got worse', [link('#baseline', 'Compare the two runs'), '. If the change is meant, accept it:'],
      run.baseline_is_file ? save : runAgain(results, { baseline: false })],
    !worse && Boolean(worst) && ['Read the worst failure', [link(failingRows(worst), `The rows that fail “${worst.title}”`), ' show whether the product or the grader is wrong.']],
    !worse && run.gate.status === 'incomplete' && broken + waiting === 0 && ['Grade what was missed', 'The reasons above say what had no verdict. Mend that, and run again.', runAgain(results)],
    broken > 0 && [`Repair ${count(broken, 'broken grader')}`, 'This gives the line at fault.', evals('validate', [], { bundle: evalsDir, partial: true })],
    waiting > 0 && [`Run ${count(waiting, 'judge')}`, 'They need a model. This counts the calls; drop --dry-run to make them.', judgesDryRun(results)],
    unmeasured > 0 && [`Measure ${count(unmeasured, 'judge')}`, 'Label some rows, to learn how often a judge is right.',
      evals('view', ['--label'], { run: !results.latest && run.id, 'evals-dir': evalsDir })],
    !run.baseline && ['Save a baseline', 'Later runs then fail only if something gets worse.', save],
  ]) || prose('Nothing got worse, and nothing here needs you.');
}
