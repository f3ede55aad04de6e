import { refuse } from '@kolmo/kernel/errors';
import { quote } from '@kolmo/kernel/messages';
import { seededIntegers } from '@kolmo/math/seeded';
import { hashOf, mix } from './features/hash.js';
import { largestAt, rowAt } from './probabilities.js';
import { normalise } from './tokens.js';

/** A name, probabilities by name, or nothing for a text that has no label. */
export type Label = string | number | Readonly<Record<string, number>> | null | undefined;

export const MOST_LABELS = 200;

export interface Targets {
  readonly names: readonly string[];
  /** Probabilities row by row, all 0 in a row without a label. */
  readonly targets: Float64Array;
  readonly labelled: readonly number[];
}

function sharesOf(label: Label, field: string): [string, number][] {
  if (label === null || label === undefined) return [];
  if (typeof label === 'string' || Number.isFinite(label)) return [[`${label as string | number}`, 1]];
  const shares = typeof label === 'object' ? Object.entries(label) : [];
  const total = shares.reduce((sum, [, share]) => sum + (share >= 0 ? share : NaN), 0);
  if (Math.abs(total - 1) < 1e-3) return shares.map(([name, share]) => [name, share / total]);
  return refuse(field, `must be a name, or probabilities by name that add up to 1, got ${quote(label)}`);
}

export function targetsOf(labels: readonly Label[], count: number, field = 'labels'): Targets {
  if (labels?.length !== count) refuse(field, `must have one entry for each of the ${count} texts`);
  const shares = Array.from(labels, (label, row) => sharesOf(label, `${field}[${row}]`));
  const names = [...new Set(shares.flatMap((row) => row.map(([name]) => name)))];
  if (names.length < 2 || names.length > MOST_LABELS) {
    refuse(field, `must have from 2 to ${MOST_LABELS} different values, got ${names.length}`);
  }
  names.sort(new Intl.Collator('en', { numeric: true }).compare);
  const targets = new Float64Array(count * names.length);
  for (const [row, own] of shares.entries()) {
    for (const [name, share] of own) targets[row * names.length + names.indexOf(name)] = share;
  }
  return { names, targets, labelled: [...shares.keys()].filter((row) => shares[row].length > 0) };
}

export function targetsAt({ names, targets }: Targets, rows: readonly number[]): Float64Array {
  const chosen = new Float64Array(rows.length * names.length);
  for (const [i, row] of rows.entries()) chosen.set(rowAt(targets, row, names.length), i * names.length);
  return chosen;
}

/** The position of each row's most probable label. */
export const likeliestOf = ({ names, targets }: Targets, rows: readonly number[]): number[] =>
  rows.map((row) => largestAt(rowAt(targets, row, names.length)));

export const FOLDS = 5;

/** Each text's fold. Texts that differ only in links, numbers or tickers share one, so a repeat cannot flatter a model. */
export function foldsOf(texts: readonly string[], seed: number): Uint8Array {
  const salt = seededIntegers(seed)(2 ** 31);
  const keys = texts.map((text) => mix(salt, hashOf(normalise(text))));
  const places = new Map([...new Set(keys)].sort((a, b) => a - b).map((key, place) => [key, place]));
  return Uint8Array.from(keys, (key) => places.get(key)! % FOLDS);
}
