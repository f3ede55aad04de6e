import { years, counted, significant } from './format.js';

const amount = (value: unknown): string =>
  typeof value === 'number'
    ? significant(value, 8)
    : typeof value === 'string'
      ? value
      : JSON.stringify(value);

function lifetime(expiry: unknown): string | false {
  if (typeof expiry !== 'number') return typeof expiry === 'string' && `to ${expiry}`;
  return years(expiry, 4);
}

/** Such as "Asian call, strike 100, 12 fixings, 1 year". It names the usual terms that a product has. */
export function describeProduct(product: { readonly type: string }): string {
  const { type } = product;
  const terms = product as Record<string, unknown>;
  const { payoff, strike, barrier, barrierType, fixings, expiry, maturity, tenor } = terms;
  const right = terms.right ?? terms.side;
  const name =
    type === 'path'
      ? 'Path-dependent'
      : type.charAt(0).toUpperCase() + type.slice(1).replace(/-(?=note|swaption)/, ' ');
  const dates = Array.isArray(fixings) ? fixings.length : fixings;
  return [
    typeof right === 'string'
      ? `${name}${terms.side ? ',' : ''} ${right}`
      : typeof payoff === 'string'
        ? `${name} payoff ${payoff}`
        : name,
    strike !== undefined && `strike ${amount(strike)}`,
    typeof barrierType === 'string' && `${barrierType} at ${amount(barrier)}`,
    typeof dates === 'number' && counted(dates, 'fixing'),
    typeof terms.rights === 'number' && counted(terms.rights, 'right'),
    lifetime(expiry ?? maturity),
    tenor !== undefined && `tenor ${amount(tenor)}`,
  ]
    .filter(Boolean)
    .join(', ');
}
