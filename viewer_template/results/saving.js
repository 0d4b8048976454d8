/** @import { Store } from './store.js' */
import { attrs, fill, h } from '../lib/dom.js';
import { count, shellWord } from '../lib/format.js';
import { aside, button, card, command, mono } from '../lib/widgets.js';
import { downloadLines, downloadSheet } from './download.js';

/** A line that always says where the labels are. @param {Store} store @param {Data} data */
export function savingStatus(store, data) {
  const line = h('p.saving', attrs({ role: 'status' }));
  store.state.onchange = () => {
    const { sendError, storageFailed, sending } = store.state;
    const labels = count(store.all().length, 'label');
    const trouble = sendError ? `Not saved to the file: ${sendError}.` : storageFailed && !store.served && 'This browser cannot store the labels.';
    line.classList.toggle('risk', Boolean(trouble));
    if (trouble) fill(line, trouble, ' Download them before you close this tab.');
    else if (sending) fill(line, 'Saving…');
    else fill(line, store.served ? [`${labels} saved in `, mono(data.labels_file)] : `${labels} kept in this browser`);
  };
  store.state.onchange();
  return line;
}

/** The way from labels to a calibration. @param {Store} store @param {Data} data */
export function afterLabelling(store, data) {
  /** @param {string} file */
  const calibrate = (file) => command(['evals calibrate', file, data.run.judge && `--judge ${shellWord(data.run.judge)}`,
    data.evals_dir !== '.tessary' && `--evals-dir ${shellWord(data.evals_dir)}`].filter(Boolean).join(' '));
  return card('Measure the graders against your labels',
    h('p.buttons', button('Download labels.jsonl', () => downloadLines(store.all())), button('Download as CSV', () => downloadSheet(store.all()))),
    store.served ? calibrate(shellWord(data.labels_file)) : [
      calibrate('~/Downloads/labels.jsonl'),
      aside('To save straight into the bundle as you go, label from the page that ', mono('evals view --label'), ' opens.'),
    ]);
}
