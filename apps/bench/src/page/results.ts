// The latest result of each entry, one JSON line each, so that runs on different machines merge in git.
import { existsSync, readFileSync } from 'node:fs';
import { writeFileAtomic } from '@kolmo/io/files';

export interface Result {
  readonly entry: string;
  readonly machine: string;
  readonly date: string;
  readonly figures?: unknown;
  /** In place of `figures`. */
  readonly failure?: string;
}

export type Results = ReadonlyMap<string, Result>;

export function readResults(path: string): Map<string, Result> {
  const lines = existsSync(path) ? readFileSync(path, 'utf8').split('\n').filter(Boolean) : [];
  return new Map(lines.map((line) => JSON.parse(line) as Result).map((result) => [result.entry, result]));
}

const rounded = (_: string, value: unknown): unknown =>
  typeof value === 'number' && !Number.isInteger(value) ? Number(value.toPrecision(7)) : value;

export const writeResults = (path: string, results: readonly Result[]): Promise<void> =>
  writeFileAtomic(path, results.map((result) => `${JSON.stringify(result, rounded)}\n`).join(''));
