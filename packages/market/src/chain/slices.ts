import type { Column } from '@kolmo/io';
import { groupBy, median, range, show } from '../tables/collections.js';
import type { Draft, Reading } from './draft.js';
import { percentDivisor } from '../tables/percent.js';
import { expiryKey } from './screen.js';

/** The quotes of one expiry. */
export interface Slice {
  readonly expiry: number;
  readonly drafts: Draft[];
}

/** By increasing expiry. Rows of one date whose times differ by the minutes of a download get one time. */
export function sliceByExpiry(drafts: readonly Draft[]): Slice[] {
  for (const group of groupBy(drafts, expiryKey).values()) {
    const expiry = median(group.map((draft) => draft.expiry));
    for (const draft of group) draft.expiry = expiry;
  }
  const keyOf = (draft: Draft): number => draft.expiry || expiryKey(draft);
  return [...groupBy(drafts, keyOf)]
    .sort(([a], [b]) => a - b)
    .map(([, group]) => ({ expiry: group[0].expiry, drafts: group }));
}

/** What the file says about the market. The lists have one value for each slice, or NaN. */
export interface Stated {
  readonly spot: number | undefined;
  readonly forwards: readonly number[] | undefined;
  readonly rates: readonly number[] | undefined;
  readonly yields: readonly number[] | undefined;
}

/** Prices of the underlying that differ by more than this between expiries are forwards. */
const SPOT_DRIFT = 0.01;

export function readStated(slices: readonly Slice[], { layout, titles, options, notes }: Reading): Stated {
  const bySlice = (column: Column): number[] => {
    const { values } = column.tryNumbers();
    return slices.map(({ drafts }) => median(drafts.map((draft) => values[draft.row])));
  };
  const positive = (column: Column): number[] => bySlice(column).map((value) => (value > 0 ? value : NaN));
  const firstFilled = (columns: Column[]): Column | undefined =>
    columns.find((column) => positive(column).some(Boolean));
  const isCrypto = slices[0].drafts[0].contract?.venue === 'crypto';
  const isForward = (column: Column): boolean => {
    const [least, greatest] = range(positive(column));
    return /^und/i.test(column.name) && (isCrypto || greatest / least - 1 > SPOT_DRIFT);
  };

  function ratesOf(what: string, factor: Column | undefined, rate: Column | undefined): number[] | undefined {
    const column = factor ?? rate;
    if (!column) return undefined;
    const values = factor
      ? positive(factor).map((value, i) => -Math.log(value) / slices[i].expiry)
      : bySlice(column);
    if (values.every(Number.isNaN)) return undefined;
    notes.push(`The ${what} are from ${column.label}.`);
    const divisor = factor ? 1 : percentDivisor('rates', [column], values, notes);
    return values.map((value) => value / divisor);
  }

  const spots = layout.numeric('spot');
  const spotColumn = firstFilled(spots.filter((column) => !isForward(column)));
  const spot = options.spot ?? (spotColumn ? median(positive(spotColumn)) : titles.spot?.value);
  if (spot !== undefined && options.spot === undefined) {
    notes.push(`The spot, ${show(spot, 9)}, is from ${spotColumn?.label ?? `line ${titles.spot?.line}`}.`);
  }
  const forwardColumn = firstFilled([...layout.numeric('forward'), ...spots.filter(isForward)]);
  const hasRate = options.rate !== undefined || options.curve !== undefined;
  const [discount, rate, dividendDiscount, dividendYield] = (
    ['discount', 'rate', 'dividendDiscount', 'dividendYield'] as const
  ).map((role) => layout.numeric(role).at(0));
  return {
    spot,
    forwards: forwardColumn && positive(forwardColumn),
    rates: hasRate ? undefined : ratesOf('interest rates', discount, rate),
    yields:
      options.dividendYield === undefined
        ? ratesOf('dividend yields', dividendDiscount, dividendYield)
        : undefined,
  };
}
