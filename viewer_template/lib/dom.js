// The only way in which the page makes elements. Whatever is not a node goes in as text.
import { text } from './format.js';

/**
 * @param {string} name A tag and its classes, as in "span.badge.good".
 * @param {Child[]} children Content, and the result of attrs().
 */
export function h(name, ...children) {
  return build(document.createElement(name.split('.')[0]), name, children);
}

/** h, for SVG. @param {string} name @param {Child[]} children */
export function svg(name, ...children) {
  return build(document.createElementNS('http://www.w3.org/2000/svg', name.split('.')[0]), name, children);
}

class Attributes {
  /** @param {Data} values */
  constructor(values) {
    this.values = values;
  }
}

/**
 * Marks an object as attributes and "on…" listeners, so that a mapping from a bundle is never taken for them.
 * @param {Data} values
 */
export function attrs(values) {
  return new Attributes(values);
}

/** @template {Element} E @param {E} element @param {string} name @param {Child[]} children */
function build(element, name, children) {
  const classes = name.split('.').slice(1).join(' ');
  if (classes) element.setAttribute('class', classes);
  add(element, children);
  return element;
}

/** @param {Element} element @param {Child} child */
function add(element, child) {
  if (Array.isArray(child)) {
    for (const each of child) add(element, each);
  } else if (child instanceof Attributes) {
    for (const [name, value] of Object.entries(child.values)) {
      if (name.startsWith('on')) element.addEventListener(name.slice(2), value);
      else if (value != null && value !== false) element.setAttribute(name, value === true ? '' : value);
    }
  } else if (!isBlank(child)) {
    element.append(child instanceof Node ? child : text(child));
  }
}

/** Whether a child would show nothing. @param {Child} child @returns {boolean} */
export function isBlank(child) {
  return Array.isArray(child) ? child.every(isBlank) : child == null || child === false || child === '';
}

/** Replaces an element's content. @param {Element} element @param {Child[]} children */
export function fill(element, ...children) {
  element.replaceChildren();
  add(element, children);
}
