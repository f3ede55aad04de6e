import { cp, readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { build } from 'rolldown';
import { describe, expect, inject, test } from 'vitest';
import { publishedPackages, ROOT } from '../../scripts/workspace.js';
import { entryPoints } from './entry-points.js';
import { run } from '../run.js';

const installs = inject('installs');
const licence = await readFile(join(ROOT, 'LICENSE'), 'utf8');

const BIN = 'node_modules/.bin/kolmo';
const REPORT_WORKERS = `data:text/javascript,process.on('worker', (worker) =>
  worker.once('message', () => console.error('a worker answered')))`;

/** An error that takes few paths to reach, on a spot of 1,000. */
const LOOSE = 3;

const call = {
  market: { spot: 100, rate: 0.05 },
  model: { type: 'black-scholes', volatility: 0.2 },
  product: { type: 'european', right: 'call', strike: 100, expiry: 1 },
};
const CALL_PRICE = 10.450583572185565;

describe.each(installs)('installed from $from', ({ project, prefix }) => {
  const node = (...args) => run(project, process.execPath, ...args);

  test('kolmo learn runs on worker threads', async () => {
    await cp(join(ROOT, 'examples/chain.csv'), join(project, 'chain.csv'));
    await writeFile(join(project, 'quick.json'), JSON.stringify({ tolerance: LOOSE }));
    const line =
      'learn chain.csv --product quick.json --device wasm --threads 2 --out asian.kolmo --report report.html --json';
    const { stdout, stderr } = await node('--import', REPORT_WORKERS, BIN, ...line.split(' '));
    const { calibration, validation } = JSON.parse(stdout);
    expect(stderr.match(/a worker answered/g)).toHaveLength(2);
    expect(calibration.converged).toBe(true);
    expect(await readFile(join(project, 'report.html'), 'utf8')).toContain('<svg');

    const program = `import { loadSurrogate } from '${prefix}surrogates';
      const { validation } = await loadSurrogate('asian.kolmo');
      console.log(validation.maxError);`;
    const saved = JSON.parse((await node('--input-type=module', '--eval', program)).stdout);
    expect(saved).toBe(validation.maxError);
    expect(validation.maxError).toBeLessThan(LOOSE);
  });

  test.each(['esm', 'cjs'])(
    'a program bundled as %s, without the worker, prices on its own thread',
    async (format) => {
      const program = `import { monteCarlo } from '${prefix}pricing';
      const request = { ...${JSON.stringify(call)}, paths: 200_000, steps: 64, controlVariates: false };
      Promise.all([1, 2].map((threads) => monteCarlo({ ...request, threads }))).then((results) =>
        console.log(JSON.stringify(results)));`;
      const [input, file] = ['unbundled.js', `bundled.${format === 'esm' ? 'mjs' : 'cjs'}`].map((name) =>
        join(project, name),
      );
      await writeFile(input, program);
      await build({
        input,
        platform: 'node',
        logLevel: 'silent',
        output: { file, format, codeSplitting: false },
      });
      const [alone, together] = JSON.parse((await node(file)).stdout);
      expect(together).toEqual(alone);
      expect(Math.abs(alone.price - CALL_PRICE)).toBeLessThan(4 * alone.standardError);
    },
  );

  test('kolmo price runs native code', async () => {
    const method = { type: 'monte-carlo', controlVariates: false };
    await writeFile(join(project, 'call.json'), JSON.stringify({ ...call, method }));
    const { stdout } = await run(project, BIN, ...'price call.json --device native --json'.split(' '));
    const { price, standardError, runtime } = JSON.parse(stdout);
    expect(runtime.device).toBe('native');
    expect(Math.abs(price - CALL_PRICE)).toBeLessThan(4 * standardError);
  });

  test('kolmo text scores with the model that came with it', async () => {
    await writeFile(join(project, 'news.csv'), 'headline\nProfit jumps\n');
    const { stdout } = await run(project, BIN, ...'text score news.csv --json'.split(' '));
    expect(JSON.parse(stdout).scores).toMatchObject([{ label: 'positive' }]);
  });

  test('the JSON Schemas are files that an editor can read', async () => {
    const folder = { '@kolmo/': '@kolmo/jobs/schemas', 'kolmo/': 'kolmo/dist/schemas' }[prefix];
    const shipped = await readFile(join(project, 'node_modules', folder, 'solve.json'), 'utf8');
    expect(JSON.parse(shipped)).toEqual(JSON.parse((await run(project, BIN, 'schema', 'solve')).stdout));
  });

  test('every entry point has types, and loads in silence', async () => {
    const program = [
      // The cluster's types need Node's own. It is checked with its README.
      ...entryPoints.filter((name) => name !== 'cluster').map((name) => `import '${prefix}${name}';`),
      `import { blackScholes } from '${prefix}pricing';`,
      `const terms = { spot: 100, strike: 100, expiry: 1, volatility: 0.2, rate: 0.05 };`,
      `// @ts-expect-error`,
      `export const mistyped = () => blackScholes({ ...terms, right: 'cal' });`,
      `console.log(blackScholes({ ...terms, right: 'call' }).price);`,
    ];
    await writeFile(join(project, 'use.ts'), program.join('\n'));
    await node(join(ROOT, 'node_modules/typescript/bin/tsc'), '--strict', '--module', 'nodenext', 'use.ts');
    const { stdout, stderr } = await node('use.js');
    expect(Number(stdout)).toBeCloseTo(CALL_PRICE, 12);
    expect(stderr).toBe('');
  });
});

test.each(publishedPackages())(
  'the tarball of $name has the licence and nothing stale',
  async ({ name, folder }) => {
    const installed = join(installs[0].project, 'node_modules', name);
    expect(await readFile(join(installed, 'LICENSE'), 'utf8')).toBe(licence);
    const modules = async (path) =>
      (await readdir(path, { recursive: true }))
        .filter((file) => /\.[jt]s$/.test(file) && !file.endsWith('.d.ts') && !file.startsWith('node/'))
        .map((file) => file.slice(0, -3));
    expect(new Set(await modules(join(installed, 'dist')))).toEqual(
      new Set(await modules(join(folder, 'src'))),
    );
  },
);

test('the root package has the licence', async () => {
  expect(await readFile(join(installs[1].project, 'node_modules/kolmo/LICENSE'), 'utf8')).toBe(licence);
});
