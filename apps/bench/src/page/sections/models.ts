import { modelCases } from '../../cases/models.js';
import { table } from '../../tables.js';
import { readAll, type Section } from '../section.js';
import { DEVICES, timed } from '../timed.js';

const entries = Object.keys(modelCases).map((name) => timed(name));

export const models: Section = {
  name: 'models',
  title: 'Each model',
  entries,
  targets: [],
  body: (read) => [
    'Nanoseconds per path-step with all cores, under the default scheme, with a fixing on every step.',
    table(
      ['Case', ...DEVICES],
      readAll(read, entries)
        .sort((a, b) => a.own[0].seconds - b.own[0].seconds)
        .map(({ own }) => [
          own[0].case,
          ...own.map((run) => ((1e9 * run.seconds) / run.paths! / run.steps!).toFixed(1)),
        ]),
    ),
  ],
};
