// Keeps labels. Each change goes into the browser's storage at once; a served page then sends it
// to the labels file, and lets go of the browser's copy when the file has it.
import { list } from '../lib/format.js';
import { digest } from './queue.js';

/** A browser refuses to keep a larger request alive after its tab has closed. */
const keepaliveBytes = 60_000;

const stopped = '“evals view --label” has stopped. Start it again and open the address that it prints. The labels wait in this browser until then.';

/** Whether the labels file needs to hear of it. A note that awaits its verdict stays in this browser. @param {Data} label */
const forFile = (label) => Boolean(label.verdict || label.withdrawn);

/** Labels are the same when they are about the same output of the same row. @param {Data} label */
const identify = (label) => digest(JSON.stringify([label.grader_id, label.row_id ?? '', label.sample_output])).toString(36);

/**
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
    const response = await fetch(saveURL ?? '', request).catch(() => Promise.reject(new Error(stopped)));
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
        const { withdrawn, ...label } = labels.get(key) ?? {};
        labels.set(key, label);
        withStorage((storage) => (withdrawn && label.note ? storage.setItem(prefix + key, JSON.stringify(label)) : storage.removeItem(prefix + key)));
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
      const [waiting, filed] = [JSON.parse(body), labels.get(key)];
      const overtaken = filed && (!forFile(waiting) || Date.parse(filed.labelled_at) > Date.parse(waiting.labelled_at));
      if (!overtaken) labels.set(key, waiting);
      if (forFile(waiting) && !overtaken) unsent.set(key, body);
      else if (forFile(waiting)) storage.removeItem(name);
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
    runId: data.run.id,
    /** @param {Data} like */
    get: (like) => labels.get(identify(like)),
    all: () => [...labels.values()].filter((label) => label.verdict),
    /** @param {Data} changed */
    put(changed) {
      const key = identify(changed);
      const label = { ...changed };
      if (label.verdict || labels.get(key)?.verdict) Object.assign(label, { labelled_at: new Date().toISOString(), withdrawn: !label.verdict || undefined });
      const body = JSON.stringify(label);
      labels.set(key, label);
      if (forFile(label)) unsent.set(key, body);
      withStorage((storage) => storage.setItem(prefix + key, body));
      send();
      state.onchange();
    },
  };
}

/** @typedef {ReturnType<typeof createStore>} Store */
