import axe from 'axe-core';
import { expect, test } from 'vitest';
import { PHONE, startSite } from './site.js';

const visit = await startSite();

/** In both colour schemes. */
async function violations(page) {
  await page.evaluate(axe.source);
  const found = [];
  for (const colorScheme of ['light', 'dark']) {
    await page.emulateMedia({ colorScheme });
    const { violations: each } = await page.evaluate('axe.run({ resultTypes: ["violations"] })');
    found.push(
      ...each.flatMap(({ id, nodes }) =>
        nodes.map(({ html }) => `${colorScheme} ${id}: ${html.slice(0, 120)}`),
      ),
    );
  }
  return found;
}

test('on a phone every view fits, has legible charts and passes axe', async () => {
  const { page, view, idle, field } = await visit('chain', PHONE);
  for (const name of ['Smiles', 'Price', 'Surrogate', 'Exercise']) {
    await page.getByRole('link', { name }).tap();
    await page.locator(`[aria-current]:text("${name}")`).waitFor();
    await idle();
    await view.getByRole('button', { name: 'All inputs' }).tap();
    expect((await view.getByRole('textbox').first().boundingBox()).height).toBeGreaterThanOrEqual(44);
    expect(await page.evaluate(() => [innerWidth, document.documentElement.scrollWidth])).toEqual([360, 360]);
    const scales = await view
      .locator('figure svg')
      .evaluateAll((charts) => charts.map((chart) => chart.clientWidth / chart.viewBox.baseVal.width));
    expect(Math.min(...scales)).toBeGreaterThan(0.75);
    expect(await violations(page)).toEqual([]);
    if (name !== 'Surrogate') continue;
    await view.getByRole('slider', { name: 'spot' }).tap({ position: { x: 20, y: 20 } });
    expect(Number(await field('spot').first().inputValue())).toBeLessThan(90);
  }
});

test('the keyboard alone changes view, mends a typo, prices and cancels', async () => {
  const { page, view, idle, status, tile } = await visit('chain');
  const { keyboard } = page;
  async function tabTo(selector) {
    for (let presses = 0; presses < 40; presses++) {
      await keyboard.press('Tab');
      if (await page.evaluate((wanted) => document.activeElement.matches(wanted), selector)) return;
    }
    expect.unreachable(`Tab never reaches ${selector}`);
  }
  await idle();
  await tabTo('[href="#price"]');
  await keyboard.press('Enter');
  await view.getByRole('heading', { name: 'Price by simulation' }).waitFor();
  await keyboard.press('Escape');
  expect(await status.textContent()).toContain('Cancelled');

  await tabTo('[name="product.payoff"]');
  await keyboard.press('Control+A');
  await keyboard.type('2 * Spto\n');
  await idle();
  expect(await violations(page)).toEqual([]);
  // The typo is selected, so typing replaces it.
  await keyboard.type('S\n');
  await idle();
  expect(Math.abs((await tile('Price')) - 200)).toBeLessThan(4 * (await tile('Standard error')) + 1e-6);
  expect(await status.textContent()).toMatch(/^Done in .* Price (200|199\.)/);
});

test('the policy forbids eval and every connection, in the page and in its worker', async () => {
  const { page, idle, complaints } = await visit('chain');
  await idle();
  const attempts = async (address) => {
    // What the debugger evaluates is exempt from the policy until it yields.
    await new Promise((resolve) => setTimeout(resolve));
    const outcomes = await Promise.allSettled([fetch(address), (async () => new Function(''))()]);
    return [crossOriginIsolated, ...outcomes.map(({ status }) => status)];
  };
  for (const scope of [page, page.workers()[0]])
    expect(await scope.evaluate(attempts, page.url())).toEqual([false, 'rejected', 'rejected']);
  complaints.length = 0;
});
