import { attrs, h, svg } from './dom.js';
import { interval, number, percent } from './format.js';
import { aside } from './widgets.js';

/** @param {string} style @param {string} label @param {Data} size @param {Child[]} marks */
const chart = (style, label, size, ...marks) => svg(`svg.chart.${style}`, attrs({ role: 'img', 'aria-label': label, ...size }), marks);

/** A share as a dot, and its interval as a bar, on a track from 0 to 100%. @param {Data} estimate */
export function rate(estimate) {
  /** @param {number} share */
  const x = (share) => `${4 + share * 92}%`;
  const y = { y1: 7, y2: 7 };
  return h('div.rate',
    h('strong', percent(estimate.value)),
    chart('range', `95% interval: ${interval(estimate)}`, { height: 14 },
      svg('line.track', attrs({ x1: x(0), x2: x(1), ...y })),
      svg('line.span', attrs({ x1: x(estimate.low), x2: x(estimate.high), ...y })),
      svg('circle.dot', attrs({ cx: x(estimate.value), cy: 7, r: 4 }))),
    aside(interval(estimate)));
}

/** One bar split into parts, with its legend. @param {[string, number, string][]} parts Wording, size and tone. */
export function meter(parts) {
  const present = parts.filter(([, size]) => size > 0);
  const segments = present.map(([, size, tone]) => {
    const segment = h(`span.swatch.${tone}`);
    segment.style.flexGrow = String(size);
    return segment;
  });
  return [
    h('div.meter', segments),
    h('ul.legend', present.map(([label, size, tone]) => h('li', h(`span.swatch.${tone}`), `${number(size)} ${label}`))),
  ];
}

/** How many rows got each score. @param {Data} scores */
export function histogram(scores) {
  const counts = /** @type {number[]} */ (scores.counts);
  const [width, most] = [100 / counts.length, Math.max(...counts, 1)];
  const labelEvery = Math.ceil(counts.length / 11);
  const label = counts.map((n, i) => `score ${scores.min + i}: ${n}`).join(', ');
  return chart('histogram', label, { height: 136 }, svg('text', attrs({ x: '50%', y: 133 }), 'Rows by score; higher is better'), counts.map((n, i) => {
    const [height, middle] = [Math.max((n / most) * 80, 1), `${(i + 0.5) * width}%`];
    return [
      svg('rect.bar', attrs({ x: `${(i + 0.15) * width}%`, width: `${0.7 * width}%`, y: 100 - height, height, rx: 2 })),
      labelEvery === 1 && svg('text.figure', attrs({ x: middle, y: 95 - height }), number(n)),
      i % labelEvery === 0 && svg('text', attrs({ x: middle, y: 116 }), scores.min + i),
    ];
  }));
}

/**
 * A value over runs, with its interval as a band. A run without a value leaves a gap.
 * @param {({value: number, low: number, high: number} | undefined)[]} points
 * @param {{min: number, max: number, format: (value: number) => string, names: string[]}} scale
 */
export function trend(points, { min, max, format, names }) {
  const [left, right, top, bottom] = [44, 330, 10, 100];
  /** @param {number} i */
  const x = (i) => left + 8 + (i / Math.max(points.length - 1, 1)) * (right - left - 16);
  /** @param {number} value */
  const y = (value) => bottom - ((value - min) / (max - min || 1)) * (bottom - top);
  const marks = points.map((point, i) => {
    const before = points[i - 1];
    return point && {
      band: before
        ? svg('polygon.band', attrs({ points: [x(i - 1), y(before.low), x(i - 1), y(before.high), x(i), y(point.high), x(i), y(point.low)].join(' ') }))
        : !points[i + 1] && svg('line.span', attrs({ x1: x(i), x2: x(i), y1: y(point.low), y2: y(point.high) })),
      line: before && svg('line.line', attrs({ x1: x(i - 1), y1: y(before.value), x2: x(i), y2: y(point.value) })),
      dot: svg('circle.dot', attrs({ cx: x(i), cy: y(point.value), r: 3 }), svg('title', `${names[i]}: ${format(point.value)}`)),
    };
  }).filter((mark) => mark != null);
  const label = `By run, oldest first: ${points.map((point) => (point ? format(point.value) : 'none')).join(', ')}`;
  return chart('trend', label, { viewBox: '0 0 334 122' },
    [min, (min + max) / 2, max].map((value) => [
      svg('line.rule', attrs({ x1: left, x2: right, y1: y(value), y2: y(value) })),
      svg('text.end', attrs({ x: left - 6, y: y(value) + 4 }), format(value)),
    ]),
    marks.map((mark) => mark.band), marks.map((mark) => mark.line), marks.map((mark) => mark.dot),
    svg('text.start', attrs({ x: left, y: 118 }), names[0]),
    svg('text.end', attrs({ x: right, y: 118 }), names.at(-1)));
}
