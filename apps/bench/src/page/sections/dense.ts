import { denseCases } from '../../cases/dense.js';
import { comparisonTable } from '../../tables.js';
import { readAll, type Section } from '../section.js';
import { faster } from '../targets.js';
import { timed } from '../timed.js';

const entries = Object.keys(denseCases).map((name) => timed(name));
const cause =
  "MKL runs near the processor's peak. So do Kolmo's native kernels, but it copies blocks on the calling thread, which is about half the time of a factor or a solve.";

export const dense: Section = {
  name: 'dense',
  title: 'Dense algebra',
  entries,
  targets: entries.map((entry) => faster(`\`${entry.name}\` against MKL`, entry, 2, { cause })),
  body: (read) => ['The peers are NumPy and SciPy on MKL.', comparisonTable(readAll(read, entries))],
};
