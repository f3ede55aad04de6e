import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { folder, json } from './kolmo.js';

const data = process.env.KOLMO_MARKET_DATA;

test.skipIf(!data)(
  'learns from the CBOE chain of June 2022 with no other flag',
  { timeout: 600_000 },
  async () => {
    const chain = resolve(data, 'cboe_spx_quotedata_2022-06-11.csv');
    const { calibration, validation, training } = await json('learn', chain, '--report', 'out.html');
    expect(calibration.converged).toBe(true);
    expect(calibration.rmseVol).toBeLessThan(0.034);
    expect(calibration.quotesUsed).toBeGreaterThan(8000);
    expect(validation.maxError).toBeLessThan(5e-4 * calibration.market.spot);
    expect(validation.steps).toBeGreaterThan(training.steps);
    expect(readFileSync(join(folder, 'out.html'), 'utf8').match(/<svg/g)).toHaveLength(4);
  },
);
