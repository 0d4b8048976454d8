/** @import { Result, Sample } from './model.js' */

/** A quick 52-bit digest, which spreads text evenly and guards against nobody. @param {string} text */
export function digest(text) {
  let [low, high] = [0x811c9dc5, 0x9e3779b9];
  for (let i = 0; i < text.length; i++) {
    low = Math.imul(low ^ text.charCodeAt(i), 0x2c1b3c6d);
    low ^= low >>> 15;
    high = Math.imul(high ^ low, 0x297a2d39);
    high ^= high >>> 13;
  }
  return (high >>> 12) * 2 ** 32 + (low >>> 0);
}

/**
 * The order in which a grader's rows are labelled; the same on every visit. While both kinds last, a
 * toss picks a pass or a fail, so the rarer kind comes up early and a row's place gives nothing away.
 * @param {Result} result
 */
export function queueOf(result) {
  /** @param {string} what */
  const draw = (what) => digest(`${what} ${result.id}`);
  const piles = ['pass', 'fail'].map((verdict) => result.samples.filter((sample) => sample.verdict === verdict)
    .sort((a, b) => draw(`row ${a.row.index}`) - draw(`row ${b.row.index}`)));
  /** @type {Sample[]} */
  const queue = [];
  while (piles.every((pile) => pile.length > 0)) queue.push(...piles[draw(`toss ${queue.length}`) % 2].splice(0, 1));
  return [...queue, ...piles.flat()];
}
