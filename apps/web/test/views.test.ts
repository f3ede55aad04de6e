import { execFile } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { chebyshev } from '@kolmo/surrogates';
import { expect, test } from 'vitest';
import { startSite } from './site.js';

const visit = await startSite();

const KOLMO = fileURLToPath(new URL('../../cli/bin/kolmo.js', import.meta.url));
const HOSTILE = '<img src=x onerror=alert(1)>';
/** Black and Scholes's call at a spot and strike of 100, 20% volatility, a rate of 5% and one year. */
const CALL = { price: 10.450584, delta: 0.636831, gamma: 0.018762, vega: 37.524035, theta: -6.414028 };

const fileOf = (name, contents) => ({
  name,
  mimeType: 'application/octet-stream',
  buffer: Buffer.from(contents),
});

async function downloaded({ page, press }, button) {
  const [download] = await Promise.all([page.waitForEvent('download'), press(button)]);
  return download.path();
}

test('a chain gives its smiles, arbitrage and rejected rows, and is asked for what it leaves out', async () => {
  const { page, view, field, press, idle, tile, alert } = await visit('chain');
  await idle();
  expect(await tile('RMSE')).toBeLessThan(0.3);
  expect(await tile('Arbitrage in the surface')).toBe(0);
  expect(await view.getByRole('img', { name: 'Chart: Smiles' }).textContent()).toContain('2025-06-20');

  // A flat 20%, but for one strike that is far too dear and one cell that is no number.
  const strikes = [80, 85, 90, 95, 100, 105, 110, 115, 120];
  const rows = ['2030-07-01', '2031-01-02'].flatMap((expiry, k) =>
    strikes.map((strike) => `${expiry},${strike},${k === 0 && strike === 100 ? 0.24 : 0.2}`),
  );
  const text = ['expiry,strike,implied_volatility', ...rows, `2031-01-02,${HOSTILE},0.2`].join('\n');
  const dataTransfer = await page.evaluateHandle(
    ([contents, name]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([contents], name));
      return transfer;
    },
    [text, `${HOSTILE}.csv`],
  );
  await view.locator('.results').dispatchEvent('drop', { dataTransfer });
  await idle();
  expect(await alert.textContent()).toMatch(/“Quote date”.*“Spot”|“Spot”.*“Quote date”/s);
  expect(await field('Spot').getAttribute('aria-invalid')).toBe('true');

  for (const [label, value] of Object.entries({
    Spot: '100',
    Rate: '2%',
    Yield: '0',
    'Quote date': '2030-01-02',
  }))
    await field(label).fill(value);
  await press('Fit');
  await idle();
  const shown = await view.locator('.results').innerText();
  expect(shown).toMatch(/butterfly\s+180 days\s+100\s/);
  expect(shown).toMatch(/Line\s+Reason\s+20\s.*<img src=x/);
  expect(await tile('Arbitrage in the surface')).toBe(0);
  expect(await view.locator('img').count()).toBe(0);
});

test('a typed model converges to Black-Scholes, and its job file gives the command the same price', async () => {
  const desk = await visit('price');
  const { view, field, press, idle, tile } = desk;
  await field('Depends on').selectOption('european');
  const typed = { Rate: '5%', Parameters: 'sigma = 0.2', 'Diffusion of S': 'sigma * S', Paths: '64,000' };
  for (const label of ['Drift of v', 'Diffusion of v', 'v today', 'Correlation']) await field(label).fill('');
  // A put has no control variate that is the payoff itself.
  for (const [label, value] of Object.entries({ ...typed, Payoff: 'max(100 - S, 0)' }))
    await field(label).fill(value);
  await press('Price');
  await idle();
  const [price, error] = [await tile('Price'), await tile('Standard error')];
  expect(error).toBeLessThan(0.04);
  expect(Math.abs(price - (CALL.price - 100 + 100 * Math.exp(-0.05)))).toBeLessThan(4 * error + 1e-6);
  expect(await view.locator('figure .mark-symbol path').count()).toBe(6);

  const job = await downloaded(desk, 'Download job file');
  const { stdout } = await promisify(execFile)(process.execPath, [
    KOLMO,
    'price',
    job,
    '--json',
    '--device',
    'wasm',
  ]);
  expect(Math.abs(JSON.parse(stdout).price - price)).toBeLessThan(error / 10 + 1e-8);
});

test('faults are marked on their characters and at their fields', async () => {
  const { page, view, field, press, idle } = await visit('price');
  const faults = () => view.locator('.fault:visible').allTextContents();
  await press('Cancel');
  // This one is found as it is typed.
  await field('Drift of v').fill('kappa * (thta - v)');
  expect(await view.locator('mark').textContent()).toBe('thta');
  expect(await faults()).toEqual([expect.stringMatching(/^Unknown name "thta".*"?theta"?\?/)]);

  await field('Model').selectOption('heston');
  await field('rho').fill('-70');
  await field('kappa').fill(HOSTILE);
  await press('Price');
  await idle();
  expect(await faults()).toEqual([
    expect.stringContaining('<img src=x'),
    expect.stringMatching(/^rho .*-70/),
  ]);
  expect(await page.evaluate(() => document.activeElement.name)).toBe('model.kappa');
  expect(await view.locator('img').count()).toBe(0);

  await field('Start from an example').selectOption('Call, Black-Scholes');
  await field('Payoff').fill('');
  await press('Price');
  await idle();
  expect(await faults()).toEqual([expect.stringContaining('empty')]);

  await field('Start from an example').selectOption('Up-and-out call, Heston');
  await press('Edit as a job file');
  await field('Job file').fill((await field('Job file').inputValue()).replace('max(S', 'max(spto'));
  await field('Job file').press('Control+Enter');
  await idle();
  const selected = await field('Job file').evaluate((area) =>
    area.value.slice(area.selectionStart, area.selectionEnd),
  );
  expect([selected, await view.locator('mark').textContent()]).toEqual(['spto', 'spto']);
});

test('an expiry may be a date, once there is a valuation date', async () => {
  const { field, press, idle, tile, alert } = await visit('price');
  await field('Start from an example').selectOption('Call, Black-Scholes');
  await field('Payoff').fill('1');
  await field('Expiry').fill('2029-01-04');
  await press('Price');
  await idle();
  expect(await alert.textContent()).toMatch(/^Expiry needs a valuation date/);
  await field('Valuation date').fill('2027-01-05');
  await press('Price');
  await idle();
  expect(await tile('Price')).toBeCloseTo(Math.exp(-0.03 * 2), 4);
});

test('cancelling ends the workers and keeps the estimates so far, and the next run works', async () => {
  const { page, view, field, press, idle, tile, status } = await visit('price');
  await field('Start from an example').selectOption('Best of three assets');
  await field('Paths').fill('1,000,000,000');
  await press('Price');
  await view.locator('.output:not(.stale) figure').waitFor();
  await press('Cancel');
  expect(await status.textContent()).toContain('Cancelled. These results are incomplete.');
  await expect.poll(() => page.workers().length, { timeout: 30_000 }).toBe(0);
  const [early, error] = [await tile('Price'), await tile('Standard error')];

  await field('Paths').fill('20,000');
  await field('Seed').fill('2');
  await press('Price');
  await idle();
  expect(Math.abs((await tile('Price')) - early)).toBeLessThan(
    4 * Math.hypot(error, await tile('Standard error')),
  );
});

test('a surrogate trained in the page gives Black-Scholes and its Greeks by the next frame', async () => {
  const desk = await visit('surrogate');
  const { view, field, press, idle, tile } = desk;
  await field('Start from an example').selectOption('Call, Black-Scholes');
  await field('Rate').fill('5%');
  await press('Train');
  await idle();
  await view.getByRole('textbox', { name: 'expiry', exact: true }).fill('1');
  const price = await view.getByRole('slider', { name: 'volatility' }).evaluate((slider) => {
    slider.value = '0.2';
    slider.dispatchEvent(new Event('input', { bubbles: true }));
    return new Promise((resolve) =>
      requestAnimationFrame(() => resolve(document.querySelector('.live strong').textContent)),
    );
  });
  expect(Number(price)).toBeCloseTo(CALL.price, 3);
  for (const greek of ['Delta', 'Gamma', 'Vega', 'Theta'])
    expect((await tile(greek)) / CALL[greek.toLowerCase()]).toBeCloseTo(1, 2);

  await view.getByRole('textbox', { name: 'spot', exact: true }).fill('150');
  await view.getByText(/150.*outside|outside.*150/).waitFor();
  expect(await tile('Price')).toBeNaN();

  const saved = await readFile(await downloaded(desk, 'Download model'));
  await view.locator('.drop input').setInputFiles(fileOf('cut.kolmo', saved.subarray(0, 5000)));
  await desk.alert.getByText('cut.kolmo').waitFor();
  expect(await view.getByRole('slider').count()).toBe(0);
});

test('a range may have a dash, and one percent sign for both its ends', async () => {
  const { view, field, press, idle } = await visit('surrogate');
  await field('Start from an example').selectOption('Call, Black-Scholes');
  const typed = { Spot: '90-110', Expiry: '1', Volatility: '15 to 45%', Rate: '0.5 to 6%' };
  for (const [label, value] of Object.entries(typed)) await field(label).fill(value);
  await press('Train');
  await idle();
  const ranges = await view
    .getByRole('slider')
    .evaluateAll((sliders) => sliders.map(({ ariaLabel, min, max }) => `${ariaLabel} ${min} ${max}`));
  expect(ranges).toEqual(['spot 90 110', 'rate 0.005 0.06', 'volatility 0.15 0.45']);
});

test("a colleague's model opens with its domain and error", async () => {
  const { view, tile, status } = await visit('surrogate');
  const data = { domain: { [HOSTILE]: [0, 2] }, pricer: (point) => Math.exp(point[HOSTILE]) };
  const model = await chebyshev({ nodes: 12 }).fit(data);
  await view.locator('.drop input').setInputFiles(fileOf('growth.kolmo', model.toBytes()));
  await status.getByText('From growth.kolmo').waitFor();
  expect(await tile('Value')).toBeCloseTo(Math.E, 7);
  expect(await view.locator('.results').innerText()).toMatch(
    /Largest error.*held-out points.*Domain of <img.*0 to 2/s,
  );
  expect(await view.locator('img').count()).toBe(0);
});

test("the bounds hold Longstaff and Schwartz's put", async () => {
  const { view, field, press, idle, tile } = await visit('exercise');
  await idle();
  // Their table 1 gives 4.478 by finite differences. Each bound's standard error is under 0.001.
  for (const bound of ['Lower bound', 'Upper bound'])
    expect(Math.abs((await tile(bound)) - 4.478)).toBeLessThan(0.0045);
  expect(await tile('Upper bound')).toBeGreaterThanOrEqual(await tile('Lower bound'));
  expect(await view.getByRole('img', { name: 'Chart: The exercise boundary' }).textContent()).toContain(
    'exercise',
  );

  // Deep in the money the policy never holds, and exercise keeps its colour.
  const colours = () =>
    view
      .locator('figure .mark-rule.role-mark')
      .first()
      .evaluate(({ children }) => [...new Set([...children].map((line) => line.getAttribute('stroke')))]);
  const [hold] = await colours();
  await field('Spot').fill('10');
  await press('Solve');
  await idle();
  expect(await colours()).toEqual([expect.not.stringMatching(hold)]);
});
