import type { Product } from '@kolmo/pricing';
import { counted, significant } from './format.js';

const NAMES: Record<Product['type'], string> = {
  european: 'European',
  digital: 'Digital',
  asian: 'Asian',
  barrier: 'Barrier',
  path: 'Path-dependent',
};

/** Such as "Asian call, strike 100, 12 fixings, 1 year". */
export function describeProduct(product: Product): string {
  const { right, strike, payoff, fixings, barrier, barrierType } = product as {
    [Field in 'right' | 'payoff' | 'barrierType']?: string;
  } & { strike?: number; barrier?: number; fixings?: number | number[] };
  return [
    `${NAMES[product.type]} ${right ?? `payoff ${payoff}`}`,
    strike !== undefined && `strike ${significant(strike, 8)}`,
    barrier !== undefined && `${barrierType} at ${significant(barrier, 8)}`,
    fixings !== undefined && counted(typeof fixings === 'number' ? fixings : fixings.length, 'fixing'),
    `${significant(product.expiry, 4)} ${product.expiry === 1 ? 'year' : 'years'}`,
  ]
    .filter(Boolean)
    .join(', ');
}
