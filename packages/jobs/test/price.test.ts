import { JOB_LIMITS, priceFile, priceJob } from '@kolmo/jobs';
import { InputError } from '@kolmo/kernel/errors';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';

const TEXT = `{
  "market": { "spot": 100, "rate": 0.05 },
  "model": { "type": "black-scholes", "volatility": 0.2 },
  "product": { "type": "european", "right": "call", "strike": 100, "expiry": 1 }
}`;
const JOB = JSON.parse(TEXT);
const CALL = 10.450583572185565;

const run = (contents) => priceFile({ name: 'job.json', contents });
const faultOf = (contents) =>
  run(contents).then(
    () => expect.unreachable(),
    (error) => error,
  );

describe('a job file', () => {
  test.each([
    ['as it is', TEXT],
    ['with a version', TEXT.replace('{', '{ "version": 1,')],
    ['with comments and trailing commas', TEXT.replace('1 }', '1, }, // one year\n/* end */')],
    ['from Notepad', Buffer.from(`\ufeff${TEXT.replaceAll('\n', '\r\n')}`)],
    ['from PowerShell', Buffer.from(`\ufeff${TEXT}`, 'utf16le')],
  ])('is read %s', async (_, contents) => {
    expect((await run(contents)).price).toBeCloseTo(CALL, 12);
  });

  test.each([
    ['0.05 },', '0.05 }', 3, 3, 'a comma is missing'],
    ['0.05', '5%', 2, 37, '0.2 for 20%'],
    ['0.05', '0,05', 2, 38, 'decimal point'],
    ['0.05', '.05', 2, 36, 'a digit before'],
    ['"call"', "'call'", 4, 45, 'straight double'],
    ['"call"', '“call”', 4, 45, 'straight double'],
    ['"call"', 'call', 4, 45, 'need double quotation'],
    ['"rate":', '"rate"', 2, 35, 'a colon is missing'],
    ['"rate": 0.05', '"rate": 0.05, "rate": 0', 2, 42, '"rate" is given twice'],
    ['"strike"', '"strik"', 4, 53, 'Did you mean "strike"?'],
    ['"model"', '"modle"', 3, 3, 'Did you mean "model"?'],
    ['0.05', '5', 2, 28, 'write 0.05'],
    [', "expiry": 1', '', 4, 3, 'product.expiry is missing'],
    ['"right": "call", "strike": 100', '"payoff": "max(Z - 100, 0)"', 4, 51, 'product.payoff: '],
    ['{', '{ "version": 2, "novelty": 1,', 1, 3, 'Update Kolmo'],
    ['{', '{ "greeks": ["delta", "gama"],', 1, 23, 'Did you mean "gamma"?'],
    ['{', '{ "__proto__": {},', 1, 3, 'not a known field'],
  ])('with %s as %s is refused at %i:%i', async (right, wrong, line, column, cause) => {
    const fault = await faultOf(TEXT.replace(right, wrong));
    expect(fault).toBeInstanceOf(InputError);
    expect(fault.place).toMatchObject({ line, column });
    expect(fault.message).toContain(`job.json, line ${line}, column ${column}: `);
    expect(fault.message).toContain(cause);
  });

  test.each([
    ['is empty', ' \n'],
    ['ends before', TEXT.slice(0, -1)],
    ['one object', '[1, 2]'],
    ['nested deeper', '['.repeat(100_000)],
    ['nested deeper', `{"market": ${'['.repeat(40)}${']'.repeat(40)}}`],
    ['larger than the limit of 16 MiB', new Uint8Array(JOB_LIMITS.bytes + 1)],
  ])('is refused with "%s"', async (cause, contents) => {
    expect((await faultOf(contents)).message).toContain(cause);
  });

  test('with any one slip of the hand is priced, or refused by name', async () => {
    const slip = fc.record({ at: fc.nat(TEXT.length), cut: fc.nat(3), typed: fc.string({ maxLength: 2 }) });
    const check = async ({ at, cut, typed }) => {
      const outcome = await run(TEXT.slice(0, at) + typed + TEXT.slice(at + cut)).catch((error) => error);
      if (outcome instanceof InputError) expect(outcome.message).toMatch(/^job\.json/);
      else expect(outcome.price).toBeGreaterThanOrEqual(0);
    };
    await fc.assert(fc.asyncProperty(slip, check), { seed: 1, numRuns: 500 });
  }, 60_000);
});

describe('Greeks', { timeout: 60_000 }, () => {
  const simulated = { ...JOB, method: { type: 'monte-carlo', paths: 20_000, seed: 5 } };

  test('of a simulation come by default, and match the closed form within their errors', async () => {
    const [exact, { greeks, greekErrors }] = [await priceJob(JOB), await priceJob(simulated)];
    expect(exact.greeks.delta).toBeCloseTo(0.6368306511756191, 12);
    for (const name of ['delta', 'gamma', 'vega', 'theta', 'rho']) {
      expect(Math.abs(greeks[name] - exact.greeks[name])).toBeLessThan(4 * greekErrors[name]);
    }
  });

  test('of many assets are the cheap ones, with a note', async () => {
    const market = { spot: Array(20).fill(100), rate: 0 };
    const model = { ...JOB.model, correlation: 0.5 };
    const { greeks, notes } = await priceJob({ ...simulated, market, model });
    expect(Object.keys(greeks)).toEqual(['delta', 'vega', 'rho']);
    expect(notes.join()).toContain('"greeks": true');
  });

  test('can be turned off, and a given seed replaces the job’s', async () => {
    const { greeks, seed } = await priceJob({ ...simulated, greeks: false }, { seed: 9 });
    expect([greeks, seed]).toEqual([undefined, 9]);
  });
});

test('estimates on fewer paths close in on the closed form, and leave the price as it is', async () => {
  const method = { type: 'monte-carlo', paths: 16_000, controlVariates: false };
  const job = { ...JOB, method, greeks: false };
  const estimates = [];
  const watched = await priceJob(job, { onEstimate: (estimate) => void estimates.push(estimate) });
  expect(watched).toEqual(await priceJob(job));
  expect(estimates.map(({ paths }) => paths)).toEqual([1000, 2000, 4000]);
  for (const { price, standardError } of estimates)
    expect(Math.abs(price - CALL)).toBeLessThan(4 * standardError);
  expect(estimates[2].standardError / watched.standardError).toBeCloseTo(2, 0);
});
