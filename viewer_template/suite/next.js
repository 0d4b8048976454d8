/** @import { Suite } from './model.js' */
import { h } from '../lib/dom.js';
import { count } from '../lib/format.js';
import { aside, command, flagged } from '../lib/widgets.js';
import { driftCount } from './drift.js';
import { completeCommand, synthesize } from './parts.js';

const shownSteps = 4;

/** What would help this suite most, in order. @param {Suite} suite */
export function nextSteps(suite) {
  const open = suite.sites.filter((site) => site.state === 'unanalysed' || site.state === 'underway').length;
  const invalid = suite.graders.filter((grader) => grader.state === 'invalid').length;
  const deferred = suite.failures.filter((failure) => failure.state === 'deferred').length;
  const hasRows = suite.sites.some((site) => site.hasRows);
  const unmeasured = suite.graders.filter((grader) => grader.judged && grader.kind !== 'score' && grader.state === 'graded'
    && !suite.calibrations.get(grader.id)?.some((measured) => measured.status === 'calibrated')).length;
  const drifted = driftCount(suite) ?? 0;

  /** @type {[boolean, string, string, ...string[]][]} */
  const steps = [
    [suite.sites.length === 0, 'Find the calls to models', 'In Claude Code, from the root of the repository.', synthesize],
    [invalid > 0, `Repair ${count(invalid, 'invalid grader')}`, 'This lists what is wrong with each.', 'evals validate --partial'],
    [drifted > 0, `Catch up with ${count(drifted, 'change')} in the source`, 'In Claude Code. The Drift view lists them.', synthesize],
    [open > 0 && drifted === 0, `Analyse ${count(open, 'call site')}`, 'In Claude Code. It finds what can go wrong there, and writes graders.', synthesize],
    [suite.sites.length > 0 && !hasRows, 'Get real calls to grade', 'Record your product or its tests (put your own command after the dashes), then keep the calls.',
      'evals record -- npm test', 'evals ingest .tessary/recordings/*.jsonl'],
    [suite.graders.length > 0 && hasRows, 'Run the suite', 'Checks run on this machine. Judges run only with --judge.', 'evals run'],
    [unmeasured > 0 && hasRows, `Measure ${count(unmeasured, 'judge')}`, 'After a run with --judge, label rows to learn how often a judge is right.', 'evals view --label'],
    [deferred > 0, `Cover ${count(deferred, 'deferred failure mode')}`, 'In Claude Code.', completeCommand('all')],
    [suite.sites.length > 0 && drifted === 0, 'Check for drift', 'It fails when a prompt, schema or model has changed.', 'evals drift'],
  ];
  return h('ol.next', steps.filter(([due]) => due).slice(0, shownSteps).map(([, title, why, ...lines]) =>
    h('li', h('strong', title), aside(flagged(why)), lines.map(command))));
}
