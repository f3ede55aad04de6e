// Repeating a comparison over seeds.
import { validate } from '@kolmo/market';
import { mean } from '@kolmo/math';
import * as z from 'zod';

export function seedsFrom(first: number, count: number | undefined): number[] {
  const length = validate(z.int().min(1).max(1000), count ?? 1, 'seeds');
  return Array.from({ length }, (_, k) => first + k);
}

/** The standard error of the mean of `values`, one for each seed. Their scatter also holds that of training. */
export function pooledError(values: readonly number[], standardErrors: readonly number[]): number {
  const [centre, count] = [mean(values), values.length];
  const scatter =
    count > 1 ? Math.hypot(...values.map((each) => each - centre)) / Math.sqrt(count * (count - 1)) : 0;
  return Math.max(scatter, Math.hypot(...standardErrors) / count);
}
