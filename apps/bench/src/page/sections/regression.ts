import { comparisonTable } from '../../tables.js';
import { readAll, type Section } from '../section.js';
import { faster, ON_WASM } from '../targets.js';
import { timed } from '../timed.js';

const entries = [timed('lsm-put'), timed('lsm-maxcall')];

export const regression: Section = {
  name: 'regression',
  title: 'Early exercise by simulation',
  entries,
  targets: entries.map((entry) =>
    faster(`\`${entry.name}\` against hand-tuned numba`, entry, 2, { cause: ON_WASM }),
  ),
  body: (read) => [
    'Plain Longstaff-Schwartz, with no variance reduction and no upper bound. `auto` takes `native` for both.',
    comparisonTable(readAll(read, entries)),
  ],
};
