// Measures entries one by one. The results and the page are saved after each, so a run may be stopped at any time.
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { writeFileAtomic } from '@kolmo/io/files';
import { InputError } from '@kolmo/kernel/errors';
import { didYouMean, quote } from '@kolmo/kernel/messages';
import { describeMachine } from './machine.js';
import { renderPage } from './render.js';
import { readResults, type Result, type Results, writeResults } from './results.js';
import type { Entry, Section } from './section.js';

export interface PageOptions {
  /** Leaves out what this machine has measured today. */
  readonly resume?: boolean;
  /** Measures nothing. */
  readonly render?: boolean;
  /** A folder for the results and the page, in place of the committed ones. */
  readonly out?: string;
}

export const COMMITTED = {
  results: fileURLToPath(new URL('../../results.jsonl', import.meta.url)),
  page: fileURLToPath(new URL('../../../../docs/benchmarks.md', import.meta.url)),
};

/** Those that a target rests on come first. */
function chosenEntries(sections: readonly Section[], names: readonly string[]): Entry[] {
  const known = sections.flatMap((section) => [section, ...section.entries].map(({ name }) => name));
  const stranger = names.find((name) => !known.includes(name));
  if (stranger !== undefined) {
    const fix =
      didYouMean(stranger, known) || `The sections are ${sections.map(({ name }) => name).join(', ')}.`;
    throw new InputError(`The page has no section or case ${quote(stranger)}. ${fix}`);
  }
  const chosen = sections.flatMap((section) =>
    section.entries.filter(
      ({ name }) => names.length === 0 || names.includes(name) || names.includes(section.name),
    ),
  );
  const judged = new Set(sections.flatMap(({ targets }) => targets.flatMap(({ of }) => of)));
  return chosen.sort((a, b) => Number(judged.has(b)) - Number(judged.has(a)));
}

async function outcomeOf(entry: Entry): Promise<Pick<Result, 'figures' | 'failure'>> {
  try {
    return { figures: await entry.measure() };
  } catch (error) {
    const { message } = error as Error;
    console.error(message);
    return { failure: message.split('\n')[0] || 'no message' };
  }
}

/** Returns the names of the entries that failed. */
export async function writePage(
  sections: readonly Section[],
  names: readonly string[],
  { resume, render, out }: PageOptions,
): Promise<string[]> {
  const chosen = chosenEntries(sections, names);
  if (out) await mkdir(out, { recursive: true });
  const paths = out ? { results: join(out, 'results.jsonl'), page: join(out, 'benchmarks.md') } : COMMITTED;
  const save = async (results: Results): Promise<void> => {
    const current = sections.flatMap(({ entries }) => entries.flatMap(({ name }) => results.get(name) ?? []));
    await writeResults(paths.results, current);
    // From the file, whose figures are rounded.
    await writeFileAtomic(paths.page, renderPage(sections, readResults(paths.results)));
  };
  const results = readResults(paths.results);
  const [machine, date] = [describeMachine(), new Date().toISOString().slice(0, 10)];
  const failed: string[] = [];
  const start = performance.now();
  for (const [k, entry] of (render ? [] : chosen).entries()) {
    const { name, needs } = entry;
    const earlier = results.get(name);
    if (resume && earlier?.machine === machine && earlier.date === date && !earlier.failure) continue;
    console.error(
      `[${k + 1}/${chosen.length}, at ${Math.round((performance.now() - start) / 1e3)} s] ${name}`,
    );
    if (needs && !needs.isMet()) {
      console.error(`Left as it was: it needs ${needs.what}.`);
      continue;
    }
    const outcome = await outcomeOf(entry);
    if (outcome.failure) failed.push(name);
    // A section that cannot show its figures must not stop the measuring. The last save throws for it.
    await save(results.set(name, { entry: name, machine, date, ...outcome })).catch(console.error);
  }
  await save(results);
  return failed;
}
