import { join } from 'node:path';
import { describeBacktest } from '@kolmo/jobs/backtest';
import { studyStockNet } from './stocknet.js';

const folder = process.env.KOLMO_TEXT_DATA;
if (folder) {
  for (const section of (await studyStockNet(join(folder, 'stocknet'))).flatMap(describeBacktest)) {
    const lines =
      'facts' in section
        ? section.facts
        : 'rows' in section
          ? [section.header, ...section.rows]
          : section.notes.map((note) => [note]);
    console.log([section.title, ...lines.map((cells) => `  ${cells.join('  ')}`), ''].join('\n'));
  }
} else {
  console.error(
    'Set KOLMO_TEXT_DATA to the folder that holds stocknet/. docs/signals.md describes its files.',
  );
  process.exitCode = 2;
}
