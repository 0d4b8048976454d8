// Keeps labels. Each change goes into the browser's storage at once; a served page then sends it
// to the labels file, and lets go of the browser's copy when the file has it.
import { list } from '../lib/format.js';
import { digest } from './queue.js';

/** A browser refuses to keep a larger request alive after its tab has closed. */
const keepaliveBytes = 60_000;

/** Labels are the same when they are about the same output of the same row. @param {Data} label */
const identify = (label) => digest(JSON.stringify([label.grader_id, label.row_id ?? '', label.sample_output])).toString(36);

/**
 * A label without a verdict is one that was taken back, or a note that still awaits its verdict.
 * @param {Data} data @param {string | undefined} saveURL
 */
export function createStore(data, saveURL) {
  const prefix = `evals-label:1:${data.store}:`;
  const labels = new Map(list(data.labels).map((label) => [identify(label), /** @type {Data} */ (label)]));
  /** What the labels file does not have yet, as JSON. @type {Map<string, string>} */
  const unsent = new Map();
  const state = { storageFailed: false, sendError: '', sending: false, onchange: () => {} };

  /** @param {(storage: Storage) => void} use */
  function withStorage(use) {
    try {
      use(localStorage);
    } catch {
      state.storageFailed = true;
    }
  }

  /** @param {string} body */
  async function post(body) {
    const request = { method: 'POST', body, keepalive: new Blob([body]).size < keepaliveBytes };
    const response = await fetch(saveURL ?? '', request).catch(() => Promise.reject(new Error('“evals view --label” has stopped')));
    const reply = await response.text();
    if (!response.ok) throw new Error(reply);
  }

  // One request at a time, so that an undo cannot overtake its label.
  async function send() {
    if (!saveURL || state.sending) return;
    state.sending = true;
    try {
      while (unsent.size > 0) {
        const [[key, body]] = unsent;
        await post(body);
        if (unsent.get(key) !== body) continue;
        unsent.delete(key);
        const label = labels.get(key);
        if (label?.verdict || !label?.note) withStorage((storage) => storage.removeItem(prefix + key));
      }
      state.sendError = '';
    } catch (error) {
      state.sendError = /** @type {Error} */ (error).message;
    }
    state.sending = false;
    state.onchange();
  }

  withStorage((storage) => {
    for (const name of Object.keys(storage).filter((each) => each.startsWith(prefix))) {
      const [key, body] = [name.slice(prefix.length), storage.getItem(name) ?? ''];
      labels.set(key, JSON.parse(body));
      unsent.set(key, body);
    }
  });
  send();

  addEventListener('storage', ({ key, newValue }) => {
    if (key?.startsWith(prefix) && newValue) labels.set(key.slice(prefix.length), JSON.parse(newValue));
  });
  addEventListener('pagehide', () => {
    if (saveURL) for (const body of unsent.values()) post(body).catch(() => {}); // the browser's copy is sent at the next visit
  });
  addEventListener('beforeunload', (event) => {
    if (unsent.size > 0 && (state.storageFailed || state.sendError)) event.preventDefault();
  });

  return {
    state,
    served: Boolean(saveURL),
    /** @param {Data} like */
    get: (like) => labels.get(identify(like)),
    all: () => [...labels.values()].filter((label) => label.verdict),
    /** @param {Data} label */
    put(label) {
      const [key, body] = [identify(label), JSON.stringify(label)];
      labels.set(key, label);
      unsent.set(key, body);
      withStorage((storage) => storage.setItem(prefix + key, body));
      send();
      state.onchange();
    },
  };
}

/** @typedef {ReturnType<typeof createStore>} Store */
