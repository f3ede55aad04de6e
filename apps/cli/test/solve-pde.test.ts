import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { folder, json, kolmo } from './kolmo.js';

const read = (name) => readFileSync(join(folder, name), 'utf8');
const heat = { dimension: 2, horizon: 1, domain: [0, 1], diffusion: 0.5, terminal: '5 + dot(x, x)' };

function jobFile(name, fields) {
  writeFileSync(join(folder, name), JSON.stringify({ ...heat, ...fields }, null, 2));
  return name;
}

describe('kolmo solve, on a box', { timeout: 120_000 }, () => {
  test('gives values, a report and a solution for a Kolmogorov equation', async () => {
    const job = jobFile('heat.json', { type: 'kolmogorov', evaluateAt: [[0, 1], 0.5] });
    const { values, converged } = await json('solve', job, '--out', 'heat.kolmo', '--report', 'heat.html');
    expect([converged, ...values]).toEqual([true, expect.closeTo(6.5, 2), expect.closeTo(6, 2)]);
    expect(read('heat.kolmo')).toContain('pde-kolmogorov');
    expect(read('heat.html')).toContain('Relative L2 error');
  });

  test('warns when deep Galerkin misses its tolerance', async () => {
    const job = jobFile('short.json', {
      type: 'galerkin',
      method: { type: 'adam', hidden: [4], steps: 5, rounds: 1 },
    });
    const { code, stdout } = await kolmo(['solve', job, '--device', 'wasm']);
    expect([code, stdout]).toEqual([0, expect.stringContaining('above the tolerance')]);
  });

  test('refuses a point outside the box', async () => {
    const { code, stderr } = await kolmo([
      'solve',
      jobFile('far.json', { type: 'kolmogorov', evaluateAt: [[0, 2]] }),
    ]);
    expect([code, stderr]).toEqual([2, expect.stringMatching(/far\.json[^]*x\[1\] = 2, outside/)]);
  });
});
