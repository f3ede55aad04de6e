// The numbers of a pricing job that a surrogate takes as inputs.
import { InputError } from '@kolmo/kernel/errors';
import { list, quote } from '@kolmo/kernel/messages';
import type { GreekName, Greeks } from '@kolmo/pricing';
import type { PriceJob } from '../price.js';

/** Keys from the job down to one number, such as market, spot, 0. */
export type Path = readonly string[];

const PARTS = ['market', 'model', 'product'];
const PLACES = [...PARTS.map((part) => [part]), ['model', 'parameters'], ['product', 'parameters']];
/** Where a name belongs if the job leaves it out. */
const HOMES = new Map([
  ...['spot', 'rate', 'dividendYield'].map((name) => [name, 'market'] as const),
  ...['strike', 'expiry', 'barrier'].map((name) => [name, 'product'] as const),
]);

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null;

export const valueAt = (root: unknown, path: Path): unknown =>
  path.reduce((node, key) => (isObject(node) && Object.hasOwn(node, key) ? node[key] : undefined), root);

/** A copy that shares all but the path. */
export function withValue<Root>(root: Root, [key, ...rest]: Path, value: number): Root {
  const changed = rest.length > 0 ? withValue(valueAt(root, [key]) ?? {}, rest, value) : value;
  return (Array.isArray(root) ? root.with(Number(key), changed) : { ...root, [key]: changed }) as Root;
}

/** `name` is a path such as `model.v0` or `market.spot[1]`, or its end if that is clear. */
export function pathOf(job: PriceJob, name: string): Path {
  const field = `domain.${name}`;
  const keys = name.replace(/\[(\d+)\]/g, '.$1').split('.');
  const found = PLACES.map((place) => [...place, ...keys]).filter((path) => valueAt(job, path) !== undefined);
  if (found.length > 1 && !PARTS.includes(keys[0]))
    throw new InputError(
      `${field} could be ${list(found.map((path) => path.join('.')))}. Write one in full.`,
      { field },
    );
  const path = PARTS.includes(keys[0]) ? keys : (found[0] ?? [HOMES.get(keys[0]) ?? 'model', ...keys]);
  const given = valueAt(job, path);
  const parent = valueAt(job, path.slice(0, -1));
  if (typeof given === 'number' || (given === undefined && isObject(parent) && !Array.isArray(parent)))
    return path;
  const fix = Array.isArray(given) ? ` Name one entry, such as ${name}[0].` : '';
  throw new InputError(
    `${field} must name one number of the job, but ${path.join('.')} is ${quote(given)}.${fix}`,
    {
      field,
    },
  );
}

/** The job's single numbers besides the `varied`, each by its path and, if no other shares it, by its own name. */
export function fixedNumbers(job: PriceJob, varied: readonly Path[]): Record<string, number> {
  const whole = { ...job, market: { dividendYield: 0, ...job.market } };
  const paths = PLACES.flatMap((place) =>
    Object.keys(valueAt(whole, place) ?? {}).map((key) => [...place, key]),
  );
  const fixed = paths.filter(
    (path) =>
      typeof valueAt(whole, path) === 'number' && !varied.some((other) => other.join() === path.join()),
  );
  const namesOf = (path: Path): string[] => {
    const isShared = paths.some((other) => other !== path && other.at(-1) === path.at(-1));
    return isShared ? [path.join('.')] : [path.join('.'), path.at(-1)!];
  };
  return Object.fromEntries(
    fixed.flatMap((path) => namesOf(path).map((name) => [name, valueAt(whole, path) as number])),
  );
}

const MARKET_GREEKS = new Map<string, GreekName>([
  ['spot', 'delta'],
  ['rate', 'rho'],
  ['dividendYield', 'dividendYield'],
]);

/** Where the derivative by a field lies among the Greeks, if the pricers give it. */
export function greekOf([part, name, ...rest]: Path): readonly [GreekName, ...string[]] | undefined {
  if (part === 'model')
    return name === 'parameters' ? ['parameters', ...rest] : ['parameters', name, ...rest];
  const greek = part === 'market' ? MARKET_GREEKS.get(name) : undefined;
  return greek && [greek, ...rest];
}

export function slopeIn(greeks: Greeks | undefined, path: Path): number | undefined {
  const place = greekOf(path);
  const slope = place && valueAt(greeks, place);
  return typeof slope === 'number' ? slope : undefined;
}
