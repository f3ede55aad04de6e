import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { folder, json, kolmo } from './kolmo.js';

const LIGHT = /\/commander\/|\/cli\/(bin|dist)\/[^/]+$|\/kernel\/dist\/node\/(errors|messages)\.js$/;

/** V8's coverage lists every script that ran, whether imported or required. */
function filesCovered(coverage) {
  return readdirSync(coverage)
    .flatMap((file) => JSON.parse(readFileSync(join(coverage, file), 'utf8')).result)
    .map(({ url }) => url)
    .filter((url) => url.startsWith('file:'));
}

test.concurrent.for([
  ['--help', /learn[^]*price[^]*schema/],
  ['learn --help', /--product[^]*--spot[^]*--json/],
])('kolmo %s loads only its flags', { timeout: 60_000 }, async ([line, expected]) => {
  const coverage = join(folder, line);
  const { code, stdout } = await kolmo(line.split(' '), { NODE_V8_COVERAGE: coverage });
  expect(code).toBe(0);
  expect(stdout).toMatch(expected);
  const files = filesCovered(coverage);
  expect(files.join()).toContain('commander');
  expect(files.filter((url) => !LIGHT.test(url))).toEqual([]);
  expect(files.reduce((bytes, url) => bytes + statSync(fileURLToPath(url)).size, 0)).toBeLessThan(200_000);
});

test('kolmo schema prints a JSON Schema', { timeout: 60_000 }, async () => {
  const { title, properties } = await json('schema', 'backtest');
  expect(title).toBe('Kolmo backtest file');
  expect(properties.close.description).toContain('16:00');
});
