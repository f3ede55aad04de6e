import { describeLearning, learnFile, learnJob } from '@kolmo/jobs';
import { readChain } from '@kolmo/market/chain';
import { hestonEuropean, monteCarlo } from '@kolmo/pricing';
import { heldOutDesign, loadSurrogate } from '@kolmo/surrogates';
import { describe, expect, test } from 'vitest';
import { chain } from './chain.js';

const PUT = { type: 'european', right: 'put', strike: 950, expiry: 0.5 };
const fromFile = (value) => learnFile(chain, { name: 'product.json', contents: JSON.stringify(value) });

describe('learning', { timeout: 120_000 }, () => {
  test('a European put gives its Fourier price all over the box, from the saved model alone', async () => {
    const { surrogate, validation, speed, speedup, warnings } = await learnJob(chain, {
      product: PUT,
      tolerance: 1.5,
    });
    const saved = await loadSurrogate(surrogate.toBytes());
    const { model, market, product } = saved.details;
    const points = heldOutDesign(saved.domain, { count: 100, seed: 7 });
    const errors = saved.predictBatch(points).values.map((value, i) => {
      const { price } = hestonEuropean({
        model: { ...model, v0: points.volatility[i] ** 2 },
        market: { ...market, spot: points.spot[i] },
        right: product.right,
        strike: product.strike,
        expiry: points.maturity[i],
      });
      return Math.abs(value - price);
    });
    expect(Math.max(...errors)).toBeLessThan(1.5);
    expect([validation.withinTolerance, warnings]).toEqual([true, []]);
    expect(saved.domain).toMatchObject({ spot: [800, 1200], maturity: [0.25, 2] });
    expect(speedup).toBe(speed.simulationSeconds / speed.predictionSeconds);
  });

  test('validates on the corners with finer steps, and repeats to the bit on any threads', async () => {
    const learn = (options) => learnJob(chain, { tolerance: 5 }, options);
    const [one, two, other] = [
      await learn({ threads: 1 }),
      await learn({ threads: 2 }),
      await learn({ seed: 2 }),
    ];
    expect(one.surrogate.toBytes()).toEqual(two.surrogate.toBytes());
    expect(other.today.price).not.toBe(one.today.price);
    expect(one.validation.steps).toBe(2 * one.training.steps);
    const ends = Object.entries(one.box).map(([name, range]) =>
      [...one.heldOut.inputs[name]].map((x) => range.indexOf(x)),
    );
    const corners = ends[0].map((_, i) => ends.map((end) => end[i])).filter((point) => !point.includes(-1));
    expect(new Set(corners.map(String)).size).toBe(8);
  });

  test('stretches a schedule with the maturity', async () => {
    const product = { type: 'asian', right: 'call', strike: 1000, expiry: 1, fixings: [0.1, 0.2] };
    const { surrogate, calibration } = await fromFile({ product, tolerance: 2 });
    const { model, market } = calibration;
    const { price } = await monteCarlo({
      model,
      market,
      product: { ...product, expiry: 2, fixings: [0.2, 0.4] },
    });
    const learned = surrogate.predict({ spot: 1000, volatility: Math.sqrt(model.v0), maturity: 2 });
    expect(Math.abs(learned - price)).toBeLessThan(2);
  });

  test('measures a digital against its own size, not the spot', async () => {
    const product = { type: 'digital', right: 'call', strike: 1000, expiry: 1 };
    expect((await learnJob(chain, { product, budget: 2e7 })).validation.tolerance).toBeLessThan(0.01);
  });

  test('says so when a barrier defeats it, in the model file too', async () => {
    const product = { ...PUT, type: 'barrier', strike: 1200, barrier: 1100, barrierType: 'up-and-out' };
    const result = await learnJob(chain, { product, tolerance: 0.1, budget: 2e7 });
    expect(result.validation.withinTolerance).toBe(false);
    expect(result.warnings).toEqual([expect.stringMatching(/misses its error target.*barrier, 1100/)]);
    expect(result.surrogate.details.warnings).toEqual(result.warnings);
    expect(describeLearning(result).at(-1)).toMatchObject({ isWarning: true, notes: result.warnings });
  });

  test('takes the product of a price job, and notes what it cannot vouch for', async () => {
    const { notes, box } = await fromFile({
      market: {},
      product: { ...PUT, strike: 100, expiry: 3 },
      tolerance: 5,
    });
    expect(box.maturity).toEqual([0.25, 3]);
    expect(notes.join()).toMatch(
      /market in product.json went unused.*quotes end at 2.02 years.*far from the spot/,
    );
  });

  test('takes the strike of an option on performances for a share of its initial level', async () => {
    const product = { type: 'worst-of', right: 'put', strike: 1, initial: 1000, expiry: 1 };
    expect((await fromFile({ product, budget: 1e6 })).notes).toEqual([]);
  });

  test.each([
    [{ ...PUT, expiry: 0 }, 'column 47: product.expiry must be above 0'],
    [{ type: 'european', expiry: 1, payoff: 'max(S - K, 0)' }, 'column 49: product.payoff: '],
    [{ box: { spot: [1200, 800] } }, 'column 9: box.spot must be [lowest, highest]'],
    [{ ...PUT, type: 'american' }, /column 2: product.type "american" has early exercise.*kolmo price/],
    [{ type: 'spread', right: 'call', expiry: 1 }, 'product.type "spread" needs two assets'],
    [{ type: 'swaption', expiry: 1 }, 'needs a model of interest rates'],
    [{ tolerence: 1 }, 'Did you mean "tolerance"?'],
  ])('refuses %j', async (value, message) => {
    await expect(fromFile(value)).rejects.toThrow(message);
  });

  test('asks for what pricing needs beyond the quotes', async () => {
    const rows = [90, 100, 110].map((strike) => `0.5,${strike},100,0.2`);
    const volatilities = readChain(['Years,Strike,Forward,Implied vol', ...rows].join('\n'));
    await expect(learnJob(volatilities)).rejects.toThrow(/pricing also needs.*--rate/);
  });

  test('stops when asked', async () => {
    const controller = new AbortController();
    const onProgress = ({ stage }) => stage.startsWith('Simulating') && controller.abort();
    await expect(
      learnJob(chain, { tolerance: 5 }, { signal: controller.signal, onProgress }),
    ).rejects.toThrow(/abort/);
  });
});
