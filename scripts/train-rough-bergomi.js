// Regenerates the rough Bergomi surrogate of @kolmo/calibration, from simulation alone. Run it after a build.
// An argument names a file that keeps the labels between runs, since they take most of the time.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';

const load = (/** @type {string} */ path) => import(new URL(`../packages/${path}`, import.meta.url).href);
const { nativeDevice } = await load('native/dist/index.js');
const { roughBergomiLabels } = await load('calibration/dist/learned-pricer/rough-bergomi/labels.js');
const { trainRoughBergomi } = await load('calibration/dist/learned-pricer/rough-bergomi/train.js');

const options = { device: nativeDevice(), threads: 1 };
const cache = process.argv.at(2);
const labels =
  cache && existsSync(cache)
    ? JSON.parse(readFileSync(cache, 'utf8'))
    : await roughBergomiLabels({ simulations: 4096, paths: 16_384, steps: 512 }, options);
if (cache) writeFileSync(cache, JSON.stringify(labels));

const surrogate = await trainRoughBergomi(labels, options);
writeFileSync(
  new URL('../packages/calibration/src/learned-pricer/rough-bergomi/weights.ts', import.meta.url),
  `// Written by scripts/train-rough-bergomi.js: a model file, in base 64.
const weights: string =
  '${Buffer.from(surrogate.toBytes()).toString('base64')}';
export default weights;
`,
);
console.log(`Mean relative distance from held-out labels, their noise included: ${surrogate.validation.mae}`);
