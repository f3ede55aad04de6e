// What a path does between two steps, where it is taken to be a Brownian bridge.
import { add, InputError, max, mul, sub, type Expr } from '@kolmo/kernel';
import type { Bridge, Snapshot } from '@kolmo/sde/engine';

export function cannotWatch({ price }: Snapshot): InputError {
  const reason = price.length > 1 ? 'when there are several assets' : 'in this model';
  const message = `product.monitoring must be a number of dates or a list of times ${reason}, got "continuous".`;
  return new InputError(message, { field: 'product.monitoring' });
}

export function bridgeOf(snapshot: Snapshot): Bridge {
  if (!snapshot.bridge) throw cannotWatch(snapshot);
  return snapshot.bridge;
}

/**
 * The variance of a step whose path strays `rise` from the middle of its ends: it has the variance of half way
 * there. If that falls linearly to zero on the way, a quarter is left.
 */
export function varianceOnTheWay(
  { variance, leverage }: Bridge,
  before: { readonly variance: Expr; readonly time: Expr },
  time: Expr,
  rise: (variance: Expr) => Expr,
): Expr {
  const plain = max(sub(variance, before.variance), 0);
  if (!leverage) return plain;
  return max(add(plain, mul(mul(0.5, leverage, sub(time, before.time)), rise(plain))), mul(0.25, plain));
}
