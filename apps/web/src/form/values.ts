// From what is typed to a job's values. Text that is no number passes as it is, and the job's schema judges it.
import { parseNumber } from '@kolmo/io';

function numberOr(text: string): number | string {
  const value = parseNumber(text.trim());
  return Number.isNaN(value) ? text.trim() : value;
}

/** A comma parts a list only with a space after it, so that "0,2" is refused and "1,000" is a thousand. */
const SEPARATOR = /\s*(?:;|,\s)\s*/;

function numbers(text: string): unknown {
  const entries = text.trim().split(SEPARATOR).map(numberOr);
  return entries.length === 1 ? entries[0] : entries;
}

/** Text that is not a list of `name = value` with distinct names stays text. */
function named(text: string): unknown {
  const pairs = text
    .split(/[;\n]|,(?!\d)/)
    .filter((pair) => pair.trim() !== '')
    .map((pair) => pair.split(/[=:](.*)/s));
  const names = pairs.map(([name]) => name.trim());
  if (new Set(names).size < names.length || pairs.some(({ length }) => length === 1)) return text;
  return Object.fromEntries(pairs.map(([, value], k) => [names[k], numberOr(value)]));
}

const asTyped = (text: string): string => text;

export const READERS = {
  number: numbers,
  named,
  formula: asTyped,
  json: asTyped,
  date: asTyped,
  choice: asTyped,
};

const BETWEEN = /\s+to\s+|(?<=[\d%])\s*[-–]\s*/i;

/** The two ends of "80 to 120" or "80-120". In "1 to 6%" both are percentages. */
export function rangeIn(value: unknown): [number, number] | undefined {
  const texts = typeof value === 'string' ? value.split(BETWEEN) : [];
  if (texts.length !== 2) return undefined;
  if (texts[1].endsWith('%') && !texts[0].endsWith('%')) texts[0] += '%';
  const ends = texts.map(numberOr);
  return ends.every((end) => typeof end === 'number') ? [Math.min(...ends), Math.max(...ends)] : undefined;
}

/** `{ 'a.b': 1 }` becomes `{ a: { b: 1 } }`. */
export function nested(values: Readonly<Record<string, unknown>>): Record<string, unknown> {
  const root = {};
  for (const [path, value] of Object.entries(values)) {
    const keys = path.split('.');
    const parent = keys
      .slice(0, -1)
      .reduce<Record<string, unknown>>((node, key) => (node[key] ??= {}) as never, root);
    parent[keys.at(-1)!] = value;
  }
  return root;
}
