/** @import { Owner, Suite } from './model.js' */
import { h } from '../lib/dom.js';
import { dotted, list, text } from '../lib/format.js';
import { filterOn, filtered, table } from '../lib/lists.js';
import { aside, badge, command, heading, itemHref, lead, mono, notice, section } from '../lib/widgets.js';
import { location } from './parts.js';

/** How many changes the last check found; undefined if there has been none. @param {Suite} suite */
export function driftCount({ derived: { drift } }) {
  return drift ? list(drift.new).length + list(drift.changed).length + list(drift.removed).length : undefined;
}

const states = new Map([
  ['changed', ['Changed', 'warn']],
  ['removed', ['Gone from the source', 'bad']],
  ['unwatched', ['Not watched', 'unwatched']],
  ['watched', ['Watched', 'plain']],
]);

/** @param {Owner} site */
const stateBadge = (site) => badge(states.get(site.drift)?.[0], states.get(site.drift)?.[1]);

/** Nothing for a site that is watched and not known to have changed. @param {Owner} site */
export const driftBadge = (site) => site.drift !== 'watched' && stateBadge(site);

/** @param {Suite} suite @param {Place} place */
export function driftView(suite, place) {
  const order = [...states.keys()];
  const sites = suite.sites.toSorted((a, b) => order.indexOf(a.drift) - order.indexOf(b.drift));
  const changes = new Map(list(suite.derived.drift?.changed).map((change) => [change.id, change]));
  const filters = [filterOn('drift', 'Drift', sites, (site) => [site.drift], (state) => states.get(state)?.[0] ?? state)];
  /** @param {Owner} site */
  const explain = (site) => (site.drift === 'unwatched'
    ? 'It has no fingerprint, so a change would go unnoticed.'
    : list(changes.get(site.id)?.what).map(text).join(', '));
  return [
    heading('Drift', 'Whether the prompts, schemas and models in the source are still those that the suite was written for.'),
    notice(driftCount(suite) ? 'warn' : 'plain',
      h('p', driftCount(suite) ? 'The source had changed when it was last checked. To check again:' : 'This page cannot see the source as it is now. To check it:'),
      command('evals drift')),
    section('New calls with no site', table(list(suite.derived.drift?.new), [
      { title: 'Source', style: 'wide', cell: (call) => mono(`${text(call.file)}:${text(call.line)}`) },
      { title: 'Model', cell: (call) => dotted(call.provider, call.model) },
    ])),
    sites.length > 0 && section('Call sites', filtered(place, sites, 'call site', filters, (kept) => table(kept, [
      { title: 'Call site', style: 'wide', cell: (site) => [lead(itemHref('site', site.id), site.title), aside(mono(location(site)))] },
      { title: 'Drift', style: 'wide', cell: (site) => [stateBadge(site), aside(explain(site))] },
    ]))),
  ];
}
