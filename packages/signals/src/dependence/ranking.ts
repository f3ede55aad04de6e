import { InputError, refuse } from '@kolmo/kernel/errors';
import { quote } from '@kolmo/kernel/messages';
import { sortingOrder } from '../ranks.js';
import { type DependenceTest, testDependence, type TestOptions } from './significance.js';
import type { Variable } from './variables.js';

export interface RankOptions extends TestOptions {
  /** The share of false ones to accept, on average, among the discoveries. Default 0.05. */
  readonly falseDiscoveryRate?: number | undefined;
}

export interface RankedFeature extends DependenceTest {
  readonly name: string;
  /** The least false-discovery rate at which this feature is a discovery. */
  readonly qValue: number;
  readonly isDiscovery: boolean;
}

/** Benjamini and Hochberg's (1995) adjustment of p-values, in the order given. */
export function qValues(pValues: ArrayLike<number>): Float64Array {
  const values = Float64Array.from(pValues);
  if (!values.every((p) => p >= 0 && p <= 1)) refuse('pValues', 'must all lie from 0 to 1');
  const order = sortingOrder(values);
  for (let k = order.length - 1, least = 1; k >= 0; k--) {
    values[order[k]] = least = Math.min(least, (values[order[k]] * order.length) / (k + 1));
  }
  return values;
}

/** Tests each feature against the target. The strongest comes first. */
export async function rankFeatures(
  features: Readonly<Record<string, Variable>>,
  target: Variable,
  { falseDiscoveryRate: rate = 0.05, onProgress, ...options }: RankOptions = {},
): Promise<RankedFeature[]> {
  if (!(rate > 0 && rate < 1)) refuse('falseDiscoveryRate', `must lie between 0 and 1, got ${quote(rate)}`);
  const names = Object.keys(features);
  // Enough for a lone true feature to pass. Unrelated ones stop early.
  const draws = options.draws ?? Math.ceil((2 * Math.max(names.length, 10)) / rate);
  const tests: DependenceTest[] = [];
  for (const [k, name] of names.entries()) {
    const progress = (fraction: number): void => onProgress?.((k + fraction) / names.length);
    try {
      tests.push(await testDependence(features[name], target, { ...options, draws, onProgress: progress }));
    } catch (error) {
      const isOwn = error instanceof InputError && error.place.field?.startsWith('x');
      throw isOwn ? new InputError(`Feature ${quote(name)}: ${error.message}`, { field: 'features' }) : error;
    }
  }
  const adjusted = qValues(tests.map(({ pValue = 1 }) => pValue));
  return tests
    .map((test, k) => ({ name: names[k], ...test, qValue: adjusted[k], isDiscovery: adjusted[k] <= rate }))
    .sort((a, b) => Math.abs(b.value) - Math.abs(a.value));
}
