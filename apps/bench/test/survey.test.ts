import { expect, test } from 'vitest';
import { survey, surveyTable } from '../dist/survey/index.js';

const timing = (answer) => ({ seconds: 1, cpuSeconds: 2, answer });
const row = (cells) => ({ feature: 'put', size: 'small', input: 'One put', tolerance: 1e-3, cells });

test('the library and the command give one answer', { timeout: 120_000 }, async () => {
  const route = ['library-wasm', 'command-wasm'];
  const [{ cells }] = await survey(['dependence-mic'], { size: ['small'], route });
  expect(cells['library-wasm'].answer).toBeGreaterThan(0);
  expect(cells['command-wasm'].answer).toBe(cells['library-wasm'].answer);
  expect(cells['command-wasm'].cpuSeconds).toBeGreaterThan(0);
});

test('a cell past its limit fails, and the next one still runs', { timeout: 60_000 }, async () => {
  const rows = await survey(['grid'], { route: ['command-wasm'], limit: 0.01 });
  const failure = { 'command-wasm': { failure: 'No answer in 0.01 s.' } };
  expect(rows.map(({ cells }) => cells)).toEqual([failure, failure]);
  expect(surveyTable(rows)).toContain('- grid, large, command-wasm: No answer in 0.01 s.');
});

test('the table says when answers differ by more than the tolerance', () => {
  const table = (other) => surveyTable([row({ 'library-wasm': timing(-10), browser: timing(other) })]);
  expect(table(-10)).toContain('equal');
  expect(table(-10.005)).toContain('within 5e-4');
  expect(table(-10.2)).toContain('**differ** by 2e-2');
});
