// Fields that hold one number for each of the market's assets.
import { InputError, parameter, type Expr } from '@kolmo/kernel';
import { LIMITS } from '@kolmo/sde';
import type { KernelValues, Snapshot } from '@kolmo/sde/engine';
import * as z from 'zod';

const level = z.number().positive();
export const levelsSchema = z.union([level, z.array(level).min(1).max(LIMITS.assets)]);

export interface PerAsset {
  readonly key: string;
  readonly values: KernelValues;
  /** Shaped like the snapshot's price. */
  on(snapshot: Snapshot): Expr;
}

/** A single number stands for all assets. */
export function perAsset(field: string, given: number | readonly number[]): PerAsset {
  const count = typeof given === 'number' ? undefined : given.length;
  const isList = count !== undefined && count > 1;
  return {
    key: `${count}`,
    values: { [field]: isList ? given : [given].flat()[0] },
    on({ price }) {
      const assets = price.length || 1;
      if (count === undefined || count === assets) return parameter(field, isList ? count : undefined);
      const message = `${field} must have one entry for each of the ${assets} in market.spot, got ${count}.`;
      throw new InputError(message, { field });
    },
  };
}
