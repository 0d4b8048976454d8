/** Any value as text. @param {unknown} value */
export function text(value) {
  if (value == null) return '';
  return typeof value === 'object' ? JSON.stringify(value) : String(value);
}

/** Any value as a list. @param {unknown} value @returns {any[]} */
export function list(value) {
  if (Array.isArray(value)) return value;
  return value == null || value === '' ? [] : [value];
}

/** Any value as a mapping. @param {unknown} value @returns {Data} */
export function mapping(value) {
  return value && typeof value === 'object' && !Array.isArray(value) ? value : {};
}

const acronyms = /\b(?:api|csv|html|id|json|llm|pii|rag|sql|url|xml)\b/g;

/** "late_refund" as "Late refund". @param {unknown} name */
export function words(name) {
  return sentence(text(name).replaceAll('_', ' ').trim().replace(acronyms, (each) => each.toUpperCase()));
}

/** Text with a capital at its start. @param {unknown} value */
export const sentence = (value) => text(value).charAt(0).toUpperCase() + text(value).slice(1);

const numbers = new Intl.NumberFormat('en-US');

/** @param {number} value */
export const number = (value) => numbers.format(value);

/** @param {number} n @param {string} noun */
export const count = (n, noun) => `${number(n)} ${noun}${n === 1 ? '' : 's'}`;

/** A share as a percentage that reads 0% or 100% only when it is. @param {number} share */
export function percent(share) {
  if (share > 0 && share < 0.001) return '<0.1%';
  if (share < 1 && share > 0.999) return '>99.9%';
  return `${Number((share * 100).toFixed(1))}%`;
}

/** @param {Data} estimate */
export const interval = (estimate) => `${percent(estimate.low)} to ${percent(estimate.high)}`;

const moments = new Intl.DateTimeFormat('en-GB', { dateStyle: 'medium', timeStyle: 'short' });

/** A time in the reader's zone. @param {unknown} stamp */
export function moment(stamp) {
  const date = new Date(text(stamp));
  return Number.isNaN(date.getTime()) ? text(stamp) : moments.format(date);
}

/** One argument of a command that someone will paste into a shell. @param {string} value */
export function shellWord(value) {
  return /^[\w./:@=+,-]+$/.test(value) ? value : `'${value.replace(/\p{Cc}/gu, ' ').replaceAll("'", "'\\''")}'`;
}

/**
 * A command of evals. A flag that is true has no value, and one that is false or empty is left out.
 * @param {string} name @param {string[]} rest Ready for a shell. @param {Data} flags
 */
export function evals(name, rest, flags) {
  const given = Object.entries(flags).filter(([flag, value]) => value && value !== 'false' && !(flag === 'evals-dir' && value === '.tessary'))
    .map(([flag, value]) => `${shellWord(`--${flag}`)}${text(value) === 'true' ? '' : ` ${shellWord(text(value))}`}`);
  return (rest[0] === '--' ? ['evals', name, ...given, ...rest] : ['evals', name, ...rest, ...given]).join(' ');
}

/** The parts that are present, in one line. @param {unknown[]} parts */
export const dotted = (...parts) => parts.filter(Boolean).map(text).join(' · ');

/**
 * @template T, K
 * @param {T[]} items @param {(item: T) => K[]} keysOf
 * @returns {Map<K, T[]>} Each item under each of its keys.
 */
export function groupBy(items, keysOf) {
  const groups = new Map();
  for (const item of items) {
    for (const key of keysOf(item)) {
      if (groups.has(key)) groups.get(key).push(item);
      else groups.set(key, [item]);
    }
  }
  return groups;
}
