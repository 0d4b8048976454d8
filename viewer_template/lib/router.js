// Addresses: "#view?filter=value" shows a view, and "#kind/id?view=view&filter=value" one item in a panel above it.
// However many items are opened, the panel takes one entry of the history, and gives it back when it closes.
import { attrs, fill, h } from './dom.js';
import { block, button, empty, notice } from './widgets.js';

/** Draws something, or the reason why it could not be drawn. @param {() => Child} draw */
function guarded(draw) {
  try {
    return draw();
  } catch (error) {
    console.error(error);
    return notice('bad', h('p', 'This part of the page could not be drawn.'), block(String(error)));
  }
}

/** @param {string} encoded */
function decode(encoded) {
  try {
    return decodeURIComponent(encoded);
  } catch {
    return encoded;
  }
}

/**
 * @param {Page} page @param {HTMLElement} main
 * @param {(view: View, place: Place) => void} onView
 */
export function createRouter(page, main, onView) {
  const panel = /** @type {HTMLDialogElement} */ (h('dialog.panel', attrs({ 'aria-labelledby': 'panel-title', closedby: 'any' })));
  panel.addEventListener('click', (event) => event.target === panel && panel.close());
  /** The address of the view on show. */
  let shown = '';
  let onItem = false;
  panel.addEventListener('close', () => {
    if (!onItem || panel.open) return;
    onItem = false;
    if (history.state?.aboveView) history.back();
    else history.replaceState(null, '', shown);
  });

  /** @param {string} address */
  function showView(address) {
    const [name, search] = address.slice(1).split('?');
    const view = page.views.find((each) => each.id === name) ?? page.views[0];
    const query = new URLSearchParams(search);
    const current = () => `#${view.id}${query.size > 0 ? `?${query}` : ''}`;
    if (current() === shown) return;
    /** @type {Place} */
    const place = {
      query,
      keys: new Map(),
      remember(key, value) {
        query.set(key, value);
        shown = current();
        history.replaceState(null, '', shown);
      },
    };
    shown = current();
    fill(main, guarded(() => view.render(place)));
    scrollTo(0, 0);
    onView(view, place);
  }

  /** @param {ItemKind} kind @param {string} id */
  function showItem(kind, id) {
    const close = button('Close', () => panel.close());
    const content = h('div.panel-content', attrs({ tabindex: -1, autofocus: true }), guarded(() => {
      const detail = kind.render(id) ?? { kind: 'Not found', title: id, body: empty('Nothing on this page has that id.') };
      return [h('header', h('div', h('p.kicker', detail.kind), h('h2', attrs({ id: 'panel-title' }), detail.title)), close), detail.body];
    }));
    fill(panel, content);
    if (!panel.open) panel.showModal();
    content.focus();
    panel.scrollTo(0, 0);
  }

  /** @param {string} address */
  function itemAt(address) {
    const [, name = '', id = '', search = ''] = /^#(\w+)\/([^?]*)\??(.*)$/.exec(address) ?? [];
    return Object.hasOwn(page.items, name) && { name, id, query: new URLSearchParams(search) };
  }

  function route() {
    const item = itemAt(location.hash);
    onItem = Boolean(item);
    if (!item) {
      panel.close();
      showView(location.hash || `#${page.views[0].id}`);
      return;
    }
    const { name, id, query } = item;
    const view = query.get('view');
    query.delete('view');
    showView(view ? `#${view}?${query}` : shown || `#${page.items[name].home}`);
    history.replaceState(history.state, '', `#${name}/${id}?view=${shown.slice(1).replace('?', '&')}`);
    showItem(page.items[name], decode(id));
  }

  addEventListener('hashchange', route);
  addEventListener('click', (event) => {
    const address = /** @type {Element} */ (event.target).closest('a[href^="#"]')?.getAttribute('href');
    if (!address || event.ctrlKey || event.metaKey || event.shiftKey || (!onItem && !itemAt(address))) return;
    event.preventDefault();
    if (onItem) history.replaceState(itemAt(address) ? history.state : null, '', address);
    else history.pushState({ aboveView: true }, '', address);
    route();
  });
  return { panel, route };
}
