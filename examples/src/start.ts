// `npm start` runs the main job on the example chain. `npm start -- ARGS` runs `kolmo ARGS`.
import { mkdir } from 'node:fs/promises';
import { main } from '@kolmo/cli';

const MAIN_JOB = [
  'learn',
  'examples/chain.csv',
  '--out',
  'out/example.kolmo',
  '--report',
  'out/example.html',
];

const args = process.argv.slice(2);
if (args.length === 0) {
  await mkdir('out', { recursive: true });
  console.error(`kolmo ${MAIN_JOB.join(' ')}\n`);
}
await main(args.length === 0 ? MAIN_JOB : args);
