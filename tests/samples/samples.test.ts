// Runs the manual. PAGES, a regular expression, picks pages by their paths.
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join, posix, relative } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { publishedPackages, ROOT } from '../../scripts/workspace.js';
import { run } from '../run.js';
import { fitsSomeSchema } from '../schemas.js';
import { isProgram, pagePaths, readPage } from './page.js';
import { compilePrograms, programOf } from './programs.js';
import { callsKolmo, copyExamples, linkedProject, runCommands } from './reader.js';

const MOST_UNRUN = 10;
const runWhenInstalled = publishedPackages().map(({ folder }) => relative(ROOT, join(folder, 'README.md')));

const root = await linkedProject();
afterAll(() => rm(root, { recursive: true }));

const manual = pagePaths().map((path) => ({ ...readPage(path), folder: join(root, path) }));
const pages = manual.filter(({ path }) => new RegExp(process.env.PAGES ?? '').test(path));
for (const { folder } of pages) await copyExamples(folder);
const complaints = await compilePrograms(root, pages);

function leadsNowhere(from, link) {
  if (URL.canParse(link)) return false;
  const [file, anchor] = decodeURI(link).split('#');
  const path = file ? posix.join(posix.dirname(from), file) : from;
  const anchors = manual.find((page) => page.path === path)?.anchors;
  return !existsSync(join(ROOT, path)) || (anchor && anchors && !anchors.includes(anchor));
}

test('the TypeScript samples have no type errors', () => expect(complaints).toBe(''));

test('links lead to files and headings that exist', () => {
  const broken = pages.flatMap(({ path, links }) =>
    links.filter((link) => leadsNowhere(path, link)).map((link) => `${path}: ${link}`),
  );
  expect(broken).toEqual([]);
});

test('JSON samples are jobs, or their models or products', () => {
  const fits = (value) => [value, { model: value }, { product: value }].some(fitsSomeSchema);
  const misfits = pages.flatMap(({ path, samples }) =>
    samples
      .filter(({ language, needs, code }) => language === 'json' && !needs && !fits(JSON.parse(code)))
      .map(({ line }) => `${path}, line ${line}`),
  );
  expect(misfits).toEqual([]);
});

test('few samples are marked as unable to run', () => {
  const unrun = manual.flatMap(({ samples }) => samples.filter(({ needs }) => needs));
  expect(unrun.length).toBeLessThanOrEqual(MOST_UNRUN);
});

// A page's samples run in order in one folder, so that one can read what an earlier one saved.
for (const { path, folder, samples } of pages) {
  const runnable = samples.filter((sample) => isProgram(sample) || callsKolmo(sample));
  if (runnable.length === 0 || (!process.env.PAGES && runWhenInstalled.includes(path))) continue;
  describe.concurrent(path, () => {
    for (const sample of runnable) {
      test(`line ${sample.line}`, { concurrent: false, skip: !!sample.needs }, async () => {
        if (isProgram(sample)) await run(folder, process.execPath, programOf(sample));
        else await runCommands(folder, sample);
      });
    }
  });
}
