import type { Columns } from './domain.js';
import { pickPoints } from './labels.js';

/** Gives columns of results with a row for each point. */
type Labelling = (points: Columns) => Promise<readonly Float64Array[]>;

/** Pays once for each point. The k-th repeat of a point in a batch counts as a point of its own, as replicates must. */
export function remembering(label: Labelling): Labelling {
  const places = new Map<string, number>();
  const kept: number[][] = [];
  return async (points) => {
    const columns = Object.values(points);
    const repeats = new Map<string, number>();
    const keys = Array.from(columns[0], (_, row) => {
      const key = columns.map((column) => column[row]).join();
      repeats.set(key, (repeats.get(key) ?? 0) + 1);
      return `${key} ${repeats.get(key)}`;
    });
    const fresh = [...keys.keys()].filter((row) => !places.has(keys[row]));
    if (fresh.length > 0) {
      const results = await label(pickPoints(points, fresh));
      for (const row of fresh) places.set(keys[row], places.size);
      results.forEach((column, i) => column.forEach((value) => (kept[i] ??= []).push(value)));
    }
    const rows = keys.map((key) => places.get(key)!);
    return kept.map((column) => Float64Array.from(rows, (row) => column[row]));
  };
}
