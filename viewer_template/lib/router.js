// Addresses: "#view?filter=value" shows a view, and "#kind/id" one item in a panel above it.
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
    if (onItem && !panel.open) location.hash = shown;
  });

  /** @param {string} address */
  function showView(address) {
    if (address === shown) return;
    const [name, search] = address.slice(1).split('?');
    const view = page.views.find((each) => each.id === name) ?? page.views[0];
    const query = new URLSearchParams(search);
    /** @type {Place} */
    const place = {
      query,
      keys: new Map(),
      remember(key, value) {
        query.set(key, value);
        shown = `#${view.id}?${query}`;
        history.replaceState(null, '', shown);
      },
    };
    shown = address;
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

  function route() {
    const [, name = '', id = ''] = /^#(\w+)\/(.*)$/.exec(location.hash) ?? [];
    onItem = Object.hasOwn(page.items, name);
    if (onItem) {
      showView(shown || `#${page.items[name].home}`);
      showItem(page.items[name], decode(id));
    } else {
      panel.close();
      showView(location.hash || `#${page.views[0].id}`);
    }
  }

  addEventListener('hashchange', route);
  return { panel, route };
}
