import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test, vi } from 'vitest';
import { renderPage } from '../dist/page/render.js';
import { readResults } from '../dist/page/results.js';
import { COMMITTED, writePage } from '../dist/page/run.js';
import { sections } from '../dist/page/sections/index.js';

const committed = readFileSync(COMMITTED.page, 'utf8');
const out = mkdtempSync(join(tmpdir(), 'kolmo-page-'));
afterAll(() => rmSync(out, { recursive: true }));

test('the committed page is what the committed results render', () => {
  expect(committed, 'Run `bench.js page --render`.').toBe(
    renderPage(sections, readResults(COMMITTED.results)),
  );
});

test('each entry has a name of its own, and each target rests on entries that are run', () => {
  const entries = sections.flatMap((section) => section.entries);
  expect(new Set(entries.map(({ name }) => name)).size).toBe(entries.length);
  const judged = sections.flatMap(({ targets }) => targets.flatMap(({ of }) => of));
  expect(judged.filter((entry) => !entries.includes(entry))).toEqual([]);
  expect(renderPage(sections, new Map())).not.toMatch(/\| met|undefined|NaN/);
});

test('a run shows misses and failures, resumes, and keeps what it cannot measure', async () => {
  vi.spyOn(console, 'error').mockImplementation(() => {});
  const ran = [];
  let [hasCard, isBroken] = [true, true];
  const entry = (name, measure, needs) => ({ name, needs, measure: () => (ran.push(name), measure()) });
  const entries = [
    entry('extra', () => 1),
    entry('broken', () => (isBroken ? Promise.reject(new Error('no luck')) : 5)),
    entry('pair', () => ({ wasm: 1.5, native: 3 })),
    entry('blank', () => NaN),
    entry('card', () => 7, { what: 'a card', isMet: () => hasCard }),
  ];
  const targets = entries.slice(1).map((each) => ({
    claim: each.name,
    of: [each],
    figure: (found) => found,
    atLeast: 2,
    show: String,
    cause: `Cause of ${each.name}.`,
  }));
  const run = async (names, options) => {
    ran.length = 0;
    const section = { name: 'all', title: 'All', entries, targets, body: () => '' };
    const failed = await writePage([section], names, { out, ...options });
    return { failed, page: readFileSync(join(out, 'benchmarks.md'), 'utf8').replaceAll(/ +/g, ' ') };
  };

  const { failed, page } = await run([]);
  expect([ran, failed]).toEqual([['broken', 'pair', 'blank', 'card', 'extra'], ['broken']]);
  expect(page).toContain('| pair | ≥ 2 | wasm 1.5, native 3 | **missed: wasm** |');
  expect(page).toContain('| broken | ≥ 2 | | **failed** |');
  expect(page).toContain('| blank | ≥ 2 | | **failed** |');
  expect(page).toContain('(no luck): `broken`');
  expect(page.match(/Cause of \w+/g)).toEqual(['Cause of pair']);

  [hasCard, isBroken] = [false, false];
  expect((await run([], { resume: true })).page).toContain('| broken | ≥ 2 | 5 | met |');
  expect(ran).toEqual(['broken']);
  expect((await run(['card', 'extra'])).page).toContain('| card | ≥ 2 | 7 | met |');
  expect(ran).toEqual(['extra']);
  await expect(run(['cart'])).rejects.toThrow(/Did you mean "card"/);
});
