import { describe, expect, test } from 'vitest';
import { example, json, kolmo } from './kolmo.js';

const QUOTES = ['calibrate', example('swaptions.csv'), '--rate', '3%'];

describe('kolmo calibrate with a learned inverse', { timeout: 120_000 }, () => {
  test('trains on the first days, calibrates the others, and uses the saved file', async () => {
    const model = ['--model', 'hull-white', '--every', '6M'];
    const training = ['--train-until', '2027-01-06', '--samples', '200', '--save-inverse', 'hw.kolmo'];
    const [rolled, searched] = [
      await json(...QUOTES, ...model, ...training),
      await json(...QUOTES, ...model),
    ];
    expect(rolled.history.days.map(({ date }) => date)).toEqual(['2027-01-07', '2027-01-08']);
    expect(rolled.parameters.sigma).toBeCloseTo(searched.parameters.sigma, 7);
    const raw = await json(...QUOTES, '--inverse', 'hw.kolmo', '--date', '2027-01-08', '--no-polish');
    expect(raw.parameters).toEqual(rolled.inverse.parameters);
    expect(raw.inverse).toMatchObject({ trainedTo: '2027-01-06', meanErrorVol: rolled.inverse.meanErrorVol });
  });

  test('refuses a flag that it would ignore', async () => {
    const { code, stderr } = await kolmo([...QUOTES, '--model', 'g2', '--retrain', '2M']);
    expect([code, stderr]).toEqual([2, expect.stringMatching(/--train-until/)]);
  });
});
