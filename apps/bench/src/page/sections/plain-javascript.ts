import { comparisonTable } from '../../tables.js';
import { TEXT_DATA } from '../machine.js';
import { readAll, type Section } from '../section.js';
import { faster } from '../targets.js';
import { timed } from '../timed.js';

const entries = [
  ...['boosting', 'dependence-dcor', 'dependence-mic'].map((name) => timed(name)),
  ...['text-score', 'text-score-words'].map((name) => timed(name, { needs: TEXT_DATA })),
];
const [boosting, dcor, mic, text, words] = entries;

export const plainJavaScript: Section = {
  name: 'plain-javascript',
  title: 'Trees, text and dependence',
  entries,
  targets: [
    faster('`boosting` against LightGBM', boosting, 2, {
      cause: 'Kolmo grows trees on one thread, and LightGBM on all.',
    }),
    faster('`dependence-dcor` against dcor', dcor, 2),
    faster('`dependence-mic` against minepy', mic, 2),
    faster('`text-score` against scikit-learn', text, 2),
    faster('`text-score-words` against scikit-learn', words, 2),
  ],
  body: (read) => [
    'These are plain JavaScript on one thread, but for the predictions of `boosting`, which use WebAssembly. `text-score` is the default model, with words and characters, and its answer is the accuracy.',
    comparisonTable(readAll(read, entries)),
  ],
};
