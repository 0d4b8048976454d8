import { start } from './lib/shell.js';
import { resultsPage } from './results/page.js';
import { suitePage } from './suite/page.js';

/** @param {string} id */
const embedded = (id) => JSON.parse(document.getElementById(id)?.textContent ?? '');

const data = embedded('data');
start((data.run ? resultsPage : suitePage)(data, embedded('config')));
