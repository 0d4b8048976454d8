// The first screen of a run: what is failing, how often, how far to trust that, and what to do next.
/** @import { Result, Results } from './model.js' */
import { h } from '../lib/dom.js';
import { count, dotted, evals, interval, list, number, percent } from '../lib/format.js';
import { policyName, trustBadge } from '../lib/graders.js';
import { paged } from '../lib/lists.js';
import { aside, badge, badges, bullets, itemHref, lead, link, prose, severityBadge, someIds, todo, viewHref } from '../lib/widgets.js';
import { judgesDryRun, runAgain, statusBadge, unitOf } from './parts.js';

const shownFailures = 4;
const shownIds = 3;

/** Those that the gate objects to come first, and then those that harm most conversations. @param {Results} results */
const failingGraders = ({ graders }) => graders.filter(({ raw }) => raw.fail > 0)
  .toSorted((a, b) => Number(b.summary.objection === 'failed') - Number(a.summary.objection === 'failed') || b.summary.harm - a.summary.harm);

/** @param {Result} result */
const failingRows = ({ id }) => viewHref('rows', { grader: id, verdict: 'fail' });

/** @param {Results} results @param {Result} result */
function failure(results, result) {
  const { raw, judge, summary } = result;
  const corrected = judge?.corrected_rate;
  const talks = raw.conversations?.of > 1 && raw.conversations;
  const howOften = talks ? `Fails in ${number(talks.failed)} of ${count(talks.of, 'conversation')}` : `Fails ${number(raw.fail)} of ${count(raw.pass + raw.fail, unitOf(results))}`;
  return h('div.entry',
    h('div.entry-head', lead(itemHref('grader', result.id), result.title), raw.severity && severityBadge(raw.severity)),
    h('p', link(failingRows(result), howOften), ' ',
      badges(summary.status !== 'failed' && statusBadge(summary.status), judge ? trustBadge(judge.status) : badge('Decided by code'))),
    aside(talks && someIds(talks.ids, shownIds, talks.failed)),
    aside(corrected && `Without the judge’s mistakes, about ${percent(1 - corrected.value)} fail (${interval({ low: 1 - corrected.high, high: 1 - corrected.low })}).`),
    aside(dotted(result.owner, summary.objection === 'failed' ? policyName('block') : 'Does not fail the run')));
}

/** @param {Results} results */
export function failing(results) {
  return paged(failingGraders(results), (result) => failure(results, result), 'entries', shownFailures) || prose('No grader found a failure.');
}

/** What the run could have missed. @param {Results} results */
export function trust({ graders, run, probes }) {
  const silent = graders.filter(({ raw }) => !raw.pass_rate && !raw.scores && raw.status !== 'disabled').length;
  const judges = graders.filter(({ raw }) => raw.calibration && raw.pass_rate);
  const calibrated = judges.filter(({ judge }) => judge?.status === 'calibrated').length;
  return bullets([
    probes ? `When last tested, the suite ${probes.total}.` : 'The suite has no score on planted defects, so nobody knows how much it misses.',
    judges.length > 0 && [link('#judges', `${number(calibrated)} of ${count(judges.length, 'judge')}`), ` ${calibrated === 1 ? 'has' : 'have'} been shown to agree with labels.`],
    silent > 0 && `${count(silent, 'grader')} neither passed nor failed anything.`,
    list(run.left_out).length > 0 && `The filters left out ${count(run.left_out.length, 'grader')}.`,
  ]);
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
