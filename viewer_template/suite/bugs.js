/** @import { Bug, Suite } from './model.js' */
import { h } from '../lib/dom.js';
import { text } from '../lib/format.js';
import { paged } from '../lib/lists.js';
import { empty, evidence, facts, heading, itemHref, lead, prose } from '../lib/widgets.js';
import { examined, ownerLink } from './parts.js';

/** @param {Bug} bug @param {Suite} [suite] Given, the site is named. */
function bugFacts(bug, suite) {
  return facts([['Call site', suite && ownerLink(suite, bug.owner.id)], ['Evidence', evidence(bug.raw.evidence)], ['Fix', prose(text(bug.raw.fix))]]);
}

/** @param {Bug} bug @param {Suite} [suite] */
export function bugEntry(bug, suite) {
  return h(suite ? 'div.card' : 'div.entry.spaced', h('p', lead(itemHref('bug', bug.id), bug.title)), bugFacts(bug, suite));
}

/** @param {Suite} suite */
export function bugsView(suite) {
  const analysed = suite.sites.filter(examined).length;
  return [
    heading('Product bugs', 'Faults in the code around the calls. They need a fix, not a grader.'),
    paged(suite.bugs, (bug) => bugEntry(bug, suite), 'spaced') ||
      empty('None recorded.', h('p', `They are looked for when a call site is analysed: ${analysed} of ${suite.sites.length} so far.`)),
  ];
}

/** @param {Suite} suite @param {Bug} bug @returns {Detail} */
export const bugDetail = (suite, bug) => ({ kind: 'Product bug', title: bug.title, body: bugFacts(bug, suite) });
