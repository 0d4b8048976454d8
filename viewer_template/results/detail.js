/** @import { Result, Results } from './model.js' */
import { histogram, rate } from '../lib/charts.js';
import { calibration, kindName, levelsOf, policyName, trustBadge } from '../lib/graders.js';
import { badge, badges, bullets, described, facts, itemHref, lead, link, mono, notice, part, prose, severityBadge, viewHref } from '../lib/widgets.js';
import { comparison } from './baseline.js';
import { measurementOf } from './judges.js';
import { counts, statusBadge } from './parts.js';
import { queueOf } from './queue.js';
import { trendOf } from './trends.js';

/** One grader's part of the run. @param {Results} results @param {Result} result @returns {Detail} */
export function resultDetail(results, result) {
  const { raw, id, samples } = result;
  const measured = measurementOf(results, result);
  const failing = samples.some((sample) => sample.verdict === 'fail');
  const body = [
    badges(statusBadge(raw.status), raw.status !== 'scored' && badge(kindName(raw.kind)), raw.severity && severityBadge(raw.severity), raw.calibration && trustBadge(measured?.status)),
    described(result.definition),
    raw.note && notice('plain', raw.note),
    facts([
      ['Rule', prose(raw.rule)],
      ['Pass rate', raw.pass_rate && rate(raw.pass_rate)],
      ['Corrected rate', raw.calibration?.corrected_rate && rate(raw.calibration.corrected_rate)],
      ['Mean score', raw.scores?.mean.toFixed(2)],
      ['Rows', counts(result)],
      ['Call site', result.owner],
      ['On a failure', !raw.scores && policyName(raw.policy)],
      ['Id', mono(id)],
    ]),
    bullets([
      samples.length > 0 && lead(viewHref('rows', { grader: id, verdict: failing ? 'fail' : '' }), failing ? 'Read its failing rows' : 'Read its rows'),
      queueOf(result).length > 0 && lead(viewHref('label', { grader: id }), 'Label its rows'),
      link(`../index.html${itemHref('grader', id)}`, 'Its definition, on the suite page'),
    ], 'actions'),
    part('Scores', raw.scores && [histogram(raw.scores), levelsOf(result.definition.levels)]),
    part('Against the baseline', comparison(result)),
    part('Trend', trendOf(results, result)),
    part('Calibration', measured && calibration(measured)),
  ];
  return { kind: 'Grader', title: result.title, body };
}
