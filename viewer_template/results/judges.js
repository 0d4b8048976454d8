/** @import { Result, Results } from './model.js' */
import { rate } from '../lib/charts.js';
import { h } from '../lib/dom.js';
import { trustBadge } from '../lib/graders.js';
import { table } from '../lib/lists.js';
import { aside, empty, flagged, heading, link, viewHref } from '../lib/widgets.js';
import { graderColumn, runAgain } from './parts.js';

/** The measurement that bears on this run, which may be newer than it. @param {Results} results @param {Result} result */
export function measurementOf({ calibrations, run }, result) {
  return calibrations.find((measured) => measured.id === result.id && (!measured.judge || measured.judge === run.judge));
}

/** @param {Results} results */
export function judgesView(results) {
  const judges = results.graders.filter((result) => result.raw.calibration && result.raw.pass_rate);
  /** @param {Result} result @param {string} key */
  const measuredRate = (result, key) => {
    const measured = measurementOf(results, result);
    return measured?.[key] && measured.status !== 'stale' ? rate(measured[key]) : '–';
  };
  /** @param {Result} result */
  const corrected = (result) => {
    if (result.raw.calibration.corrected_rate) return rate(result.raw.calibration.corrected_rate);
    return measurementOf(results, result)?.status === 'calibrated' ? aside('From the next run') : '–';
  };
  return [
    heading('Judges', 'A judge makes mistakes of its own. Your labels measure them, and the corrected rate takes them out. Below each rate is its 95% interval.'),
    table(judges, [
      { ...graderColumn, style: 'name' },
      { title: 'Calibration', style: 'tight', cell: (result) =>
        [trustBadge(measurementOf(results, result)?.status), h('div.count', link(viewHref('label', { grader: result.id }), 'Label rows'))] },
      { title: 'Passes accepted (TPR)', cell: (result) => measuredRate(result, 'tpr_interval') },
      { title: 'Failures caught (TNR)', cell: (result) => measuredRate(result, 'tnr_interval') },
      { title: 'Pass rate as judged', cell: ({ raw }) => rate(raw.pass_rate) },
      { title: 'Corrected pass rate', cell: corrected },
    ]) || empty('No judge gave a verdict in this run.',
      aside(flagged('Judges run only with --judge. This counts the calls that they would make:')), runAgain(results.run, '--judge claude --dry-run')),
  ];
}
