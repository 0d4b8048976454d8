import { start } from './lib/shell.js';
import { comparisonPage } from './results/compare.js';
import { disagreementsPage } from './results/disagreements.js';
import { resultsPage } from './results/page.js';
import { suitePage } from './suite/page.js';

/** @param {string} id */
const embedded = (id) => JSON.parse(document.getElementById(id)?.textContent ?? '');

const data = embedded('data');
start((data.run ? resultsPage : data.comparison ? comparisonPage : data.disagreements ? disagreementsPage : suitePage)(data, embedded('config')));
