// Runs the manual. PAGES, a regular expression, picks pages by their paths.
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { afterAll, describe, expect, test } from 'vitest';
import { ROOT } from '../../scripts/workspace.js';
import { run } from '../run.js';
import { isProgram, pagePaths, readPage } from './page.js';
import { compilePrograms, programOf } from './programs.js';
import { callsKolmo, copyExamples, linkedProject, runCommands } from './reader.js';

const MOST_UNRUN = 10;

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

test('few samples are marked as unable to run', () => {
  const unrun = manual.flatMap(({ samples }) => samples.filter(({ needs }) => needs));
  expect(unrun.length).toBeLessThanOrEqual(MOST_UNRUN);
});

// A page's samples run in order in one folder, so that one can read what an earlier one saved.
for (const { path, folder, samples } of pages) {
  const runnable = samples.filter((sample) => isProgram(sample) || callsKolmo(sample));
  if (runnable.length === 0) continue;
  describe.concurrent(path, () => {
    for (const sample of runnable) {
      test(`line ${sample.line}`, { concurrent: false, skip: !!sample.needs }, async () => {
        if (isProgram(sample)) await run(folder, process.execPath, programOf(sample));
        else await runCommands(folder, sample);
      });
    }
  });
}
