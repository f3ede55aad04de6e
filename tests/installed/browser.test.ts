import { gzipSync } from 'node:zlib';
import { afterAll, describe, expect, inject, test } from 'vitest';
import { bundle, launch, serveBuilt, serveInDevelopment, site, visit } from './browser.js';
import { browserEntryPoints } from './entry-points.js';
import { run } from '../run.js';

/** No WebAssembly and no eval. */
const STRICT = { 'Content-Security-Policy': "default-src 'self'" };

const browser = await launch();
afterAll(() => browser.close());

const pricingPage = (prefix, paths) => `
  import { hestonEuropean, monteCarlo } from '${prefix}pricing';

  const market = { spot: 100, rate: 0.02 };
  const model = { type: 'heston', v0: 0.04, kappa: 1.5, theta: 0.04, volOfVol: 0.5, rho: -0.7 };
  const terms = { right: 'call', strike: 100, expiry: 1 };
  const request = { model, market, product: { type: 'european', ...terms }, paths: ${paths}, steps: 64 };

  window.result = (async () => ({
    isolated: crossOriginIsolated,
    exact: hestonEuropean({ model, market, ...terms }).price,
    alone: await monteCarlo({ ...request, threads: 1 }),
    together: await monteCarlo({ ...request, threads: 2 }),
  }))();`;

function expectPricedOn(device, { result: { isolated, exact, alone, together }, workers }) {
  expect({ isolated, workers }).toEqual({ isolated: false, workers: 2 });
  expect(together.runtime.device).toBe(device);
  expect(together).toEqual(alone);
  expect(exact).toBeCloseTo(8.195, 3);
  expect(Math.abs(together.price - exact)).toBeLessThan(4 * together.standardError);
}

/** HiGHS's loader imports a Node module, only when it runs in Node. */
function withoutSolversOwn(scripts) {
  const isSolver = ({ moduleIds }) => moduleIds.some((id) => id.includes('/highs/'));
  return scripts.filter(({ fileName }) => {
    const importers = scripts.filter(({ imports = [], dynamicImports = [] }) =>
      [...imports, ...dynamicImports].includes(fileName),
    );
    return importers.length === 0 || !importers.every(isSolver);
  });
}

describe.each(inject('installs'))('in a browser, installed from $from', ({ project, prefix }) => {
  async function built(source) {
    const root = await site(project, source);
    return { root, ...(await bundle(root)) };
  }

  test("Web Workers give one thread's bits and the closed form's price", async () => {
    const { root } = await built(pricingPage(prefix, 200_000));
    expectPricedOn('wasm', await visit(browser, await serveBuilt(root)));
  });

  test("so they do under Vite's development server", async () => {
    const root = await site(project, pricingPage(prefix, 200_000));
    expectPricedOn('wasm', await visit(browser, await serveInDevelopment(root)));
  });

  test('under a strict content security policy the interpreter prices', async () => {
    const { root } = await built(pricingPage(prefix, 10_000));
    expectPricedOn('js', await visit(browser, await serveBuilt(root, STRICT)));
  });

  test('where the policy forbids workers, the page itself prices', async () => {
    const { root } = await built(pricingPage(prefix, 200_000));
    const headers = { 'Content-Security-Policy': "worker-src 'none'" };
    const { result } = await visit(browser, await serveBuilt(root, headers));
    expect(result.together).toEqual(result.alone);
  });

  test('every entry point loads under that policy, and none brings a Node module', async () => {
    const imports = browserEntryPoints.map((name, i) => `import * as m${i} from '${prefix}${name}';`);
    const { root, scripts, warnings } = await built(`${imports.join('\n')}
      window.result = [${imports.map((_, i) => `m${i}`)}].map((module) => Object.keys(module).length);`);
    expect(warnings.filter((warning) => !warning.includes('larger than 500 kB'))).toEqual([]);
    const modules = withoutSolversOwn(scripts).flatMap(({ moduleIds = [] }) => moduleIds);
    expect(modules.filter((id) => /browser-external|node:/.test(id))).toEqual([]);
    const { result } = await visit(browser, await serveBuilt(root, STRICT));
    expect(result.filter((exported) => exported > 0)).toHaveLength(imports.length);
  });

  test('HiGHS loads from the site and repairs a butterfly', async () => {
    const { root } = await built(`import { repairQuotes } from '${prefix}volatility';
      const quotes = [[90, 14], [100, 10], [110, 4]].map(([strike, price]) => ({ right: 'call', expiry: 1, strike, price }));
      window.result = repairQuotes({ quotes, market: { spot: 100, rate: 0 } }).then((repair) => repair.quotes[1].change);`);
    expect((await visit(browser, await serveBuilt(root))).result).toBeCloseTo(-1, 6);
  });

  test('the default text model loads from the site, built or in development', async () => {
    const { root } = await built(`import { loadDefaultModel } from '${prefix}nlp';
      window.result = loadDefaultModel().then((model) => model.score('Profit jumps').label);`);
    expect((await visit(browser, await serveBuilt(root, STRICT))).result).toBe('positive');
    expect((await visit(browser, await serveInDevelopment(root))).result).toBe('positive');
  });

  test('a surrogate saved in Node predicts from under 30 kB', async () => {
    const { root, scripts } = await built(`import { loadPredictor } from '${prefix}surrogates/predict';
      window.result = fetch('model.kolmo')
        .then((response) => response.arrayBuffer())
        .then((bytes) => loadPredictor(bytes).predict({ x: 0.3, y: 1.5 }));`);
    const training = `import { chebyshev } from '${prefix}surrogates';
      const data = { domain: { x: [0, 1], y: [1, 2] }, pricer: ({ x, y }) => y * Math.exp(x) };
      const surrogate = await chebyshev({ nodes: { x: 17, y: 3 } }).fit(data);
      await surrogate.save('dist/model.kolmo');`;
    await run(root, process.execPath, '--input-type=module', '--eval', training);

    const sizes = scripts.map(({ code, source }) => gzipSync(code ?? source).length);
    expect(sizes.reduce((total, size) => total + size)).toBeLessThan(30_000);
    const { result } = await visit(browser, await serveBuilt(root, STRICT));
    expect(result).toBeCloseTo(1.5 * Math.exp(0.3), 12);
  });
});
