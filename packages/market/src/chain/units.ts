import { quote } from '@kolmo/kernel/messages';
import { InputError } from '@kolmo/kernel/errors';
import { groupBy, median, mostly, show } from '../tables/collections.js';
import { type Draft, type Objection, type Reading } from './draft.js';
import { valuesOf } from './layout.js';
import { pairsOf, roughDiscount } from './parity.js';
import { percentDivisor } from '../tables/percent.js';
import { bareName } from '../tables/roles.js';
import type { Slice, Stated } from './slices.js';

/** `underlying` is a premium in units of the underlying, such as bitcoin. */
export type QuoteUnit = 'price' | 'volatility' | 'underlying';

/** The underlying's price for a slice as far as the file states it, or NaN. */
function levelOf({ forwards, spot }: Stated, index: number): number {
  return forwards?.[index] || (spot ?? NaN);
}

function parityDiscount(slices: readonly Slice[]): number {
  return median(slices.map((slice) => roughDiscount(pairsOf(slice.drafts))));
}

/** Brings the strikes into the unit of the underlying's price, and returns the conversion. */
export function settleStrikes(
  slices: readonly Slice[],
  stated: Stated,
  reading: Reading,
): (strike: number) => number {
  const convert = strikeConversion(slices, stated, reading);
  for (const { drafts } of slices) for (const draft of drafts) draft.strike = convert(draft.strike);
  return convert;
}

function strikeConversion(
  slices: readonly Slice[],
  stated: Stated,
  reading: Reading,
): (strike: number) => number {
  const { layout, table, notes } = reading;
  const typical = median(slices.flatMap(({ drafts }) => drafts.map((draft) => draft.strike)));
  if (layout.isStrikeRelative) {
    const atTheMoney = typical > 10 ? 100 : 1;
    refuseOtherMoneyness(typical / atTheMoney, reading);
    notes.push('The strikes were read as shares of the spot.');
    return (strike) => (strike * (stated.spot ?? 1)) / atTheMoney;
  }
  const level = median(slices.map((_, i) => levelOf(stated, i)));
  const ratio = typical / level;
  if (table.names.some((name) => /^(?:secid|exdate|cpflag)$/.test(bareName(name)))) {
    // Some users divide the strikes before they save the file.
    const excess = ratio || 1 / parityDiscount(slices);
    if (excess > 100 && excess < 10_000) {
      notes.push('The strikes were divided by 1000, as the OptionMetrics layout requires.');
      return (strike) => strike / 1000;
    }
  }
  if (ratio > 20 || ratio < 1 / 20) {
    throw new InputError(
      `${table.name} has strikes around ${show(typical)}, but the underlying is at ${show(level)}. ` +
        'Check --spot, and that the strikes are in the same unit.',
      { field: 'spot' },
    );
  }
  return (strike) => strike;
}

/** Moneyness has many definitions, and only strike over spot is read. */
function refuseOtherMoneyness(typical: number, { layout: { strike }, table }: Reading): void {
  const isOtherRatio = /[sf]0? ?\/ ?[kx]|\/ ?f|forward|fwd|spot ?\/|\bl(?:og|n)\b|delta/i.test(
    `${strike?.name} ${strike?.unit}`,
  );
  const isSigned = strike?.tryNumbers().values.some((value) => value < 0);
  if (!isOtherRatio && !isSigned && typical > 0.4 && typical < 2.5) return;
  throw table.error(
    `the moneyness in ${strike?.label ?? 'the header'} is not strike over spot, which is 1 or 100% at the money. ` +
      'Give that, or a column "strike".',
  );
}

/** Finds what the quotes are, and makes volatilities decimals. */
export function settleUnit(slices: readonly Slice[], stated: Stated, reading: Reading): QuoteUnit {
  const { layout, notes, options } = reading;
  const drafts = slices.flatMap((slice) => slice.drafts);
  const columns = layout.blocks.map(valuesOf);
  if (layout.unit === 'price' && isInUnderlying(drafts, reading)) {
    notes.push("The premiums are in units of the underlying, and were converted at each expiry's forward.");
    return 'underlying';
  }
  if (layout.unit !== 'volatility') {
    const votes = slices.flatMap((slice, i) => isSmile(slice.drafts, levelOf(stated, i)) ?? []);
    const isMatrix = layout.unit === 'unnamed';
    const mayBeVolatilities = isMatrix || (drafts[0].right === undefined && layout.blocks.length === 1);
    const byDefault = isMatrix && options.right === undefined;
    if (!mayBeVolatilities || !(votes.length > 0 ? mostly(votes, Boolean) : byDefault)) return 'price';
    notes.push('The quotes were read as volatilities: they do not change with the strike as prices must.');
  }
  const divisor = percentDivisor(
    'volatilities',
    columns,
    drafts.map((draft) => draft.mid),
    notes,
  );
  for (const draft of drafts) rescaleQuote(draft, (value) => value / divisor);
  return 'volatility';
}

export function rescaleQuote(draft: Draft, scaled: (value: number) => number): void {
  draft.bid = scaled(draft.bid);
  draft.ask = scaled(draft.ask);
  draft.mid = scaled(draft.mid);
}

function isInUnderlying(drafts: readonly Draft[], { layout }: Reading): boolean {
  const coin = /\b(?:btc|xbt|eth)\b|₿/i;
  const { name, unit } = valuesOf(layout.blocks[0]);
  if (
    coin.test(`${name} ${unit}`) ||
    mostly(layout.premiumCurrency?.sample() ?? [], (cell) => coin.test(cell))
  )
    return true;
  // An exchange's file may have been converted already, and then its premiums are far above 1.
  return mostly(drafts, (draft) => draft.contract?.isInverse) && median(drafts.map((draft) => draft.mid)) < 1;
}

/**
 * Whether the quotes of one expiry are shaped like volatilities, if they reach both sides of the money. Prices of
 * calls or puts are steep there and fade on one side, and out-of-the-money prices peak in the middle.
 */
function isSmile(drafts: readonly Draft[], level: number): boolean | undefined {
  const sorted = drafts.toSorted((a, b) => a.strike - b.strike);
  const [low, high] = [sorted[0], sorted.at(-1)!];
  const centre = sorted.reduce((a, b) => (Math.abs(b.strike - level) < Math.abs(a.strike - level) ? b : a));
  if (centre.strike === low.strike || centre.strike === high.strike) return undefined;
  const isFlat = Math.abs(high.mid - low.mid) < 0.2 * (high.strike - low.strike) || centre.mid < 2.5;
  return (
    isFlat &&
    Math.min(low.mid, high.mid) > 0.6 * centre.mid &&
    Math.max(low.mid, high.mid) > 0.98 * centre.mid
  );
}

/** Vendors write 999 or the like where their own inversion failed. */
export function objectToVolatility({ mid }: Draft): Objection | undefined {
  return mid < 9.99
    ? undefined
    : ['out-of-bounds', `a volatility of ${show(100 * mid)}% is a placeholder or a slip`];
}

/** A price that no volatility comes near. Narrow misses are left to whoever inverts the price. */
export function objectToPrice(
  { right, strike, mid }: Draft,
  forward: number,
  discount: number,
): Objection | undefined {
  const intrinsic = discount * (right === 'call' ? forward - strike : strike - forward);
  const ceiling = discount * (right === 'call' ? forward : strike);
  if (mid > ceiling)
    return [
      'out-of-bounds',
      `the price ${show(mid)} is above the most that it can be worth, ${show(ceiling)}`,
    ];
  if (isDeep(intrinsic, forward) && mid < intrinsic / 2) {
    return ['out-of-bounds', `the price ${show(mid)} is far below the intrinsic value ${show(intrinsic)}`];
  }
  return undefined;
}

function isDeep(intrinsic: number, forward: number): boolean {
  return intrinsic > 0.02 * forward;
}

/** Refuses premiums that are in another unit than the strikes, since even those within bounds would be wrong. */
export function refuseOtherUnits(slices: readonly Slice[], stated: Stated, reading: Reading): void {
  const discount = parityDiscount(slices);
  if (discount > 0.2 && discount < 5) return;
  refuseWrongRight(slices, reading);
  const breaches: string[] = [];
  const ratios: number[] = [];
  for (const [i, { drafts }] of slices.entries()) {
    const level = levelOf(stated, i);
    for (const draft of drafts) {
      const intrinsic = draft.right === 'call' ? level - draft.strike : draft.strike - level;
      if (isDeep(intrinsic / 2, level)) ratios.push(draft.mid / intrinsic);
      const objection = objectToPrice(draft, level, 1);
      if (objection) breaches.push(`line ${draft.line}: ${objection[1]}`);
    }
  }
  // Time value only raises these ratios, so the lowest ones show the unit.
  const lowest = ratios.sort((a, b) => a - b)[Math.floor(ratios.length / 10)];
  const isOff =
    !Number.isNaN(discount) || median(ratios) < 0.3 || (lowest > 5 && breaches.length * 4 > ratios.length);
  if (!isOff) return;

  const scale = discount > 0 ? discount : lowest;
  const level = median(
    slices.flatMap(({ drafts }, i) => levelOf(stated, i) || median(drafts.map((draft) => draft.strike))),
  );
  const name = valuesOf(reading.layout.blocks[0]).name;
  const pair = slices.flatMap((slice) => pairsOf(slice.drafts)).at(0);
  const evidence =
    breaches.length > 0
      ? `${breaches.length} quotes break their bounds (${breaches.slice(0, 3).join('; ')})`
      : `calls and puts break parity (from line ${pair?.line})`;
  throw new InputError(
    `${reading.table.name}: ${evidence}. ${suggestUnit(scale, level, discount, name, reading)}`,
  );
}

/** Calls get cheaper as the strike rises, and puts dearer. */
function refuseWrongRight(slices: readonly Slice[], { table, options }: Reading): void {
  const runs = slices
    .flatMap(({ drafts }) => [...groupBy(drafts, (draft) => draft.right).values()])
    .filter((run) => run.length > 2)
    .map((run) => run.sort((a, b) => a.strike - b.strike));
  const isBackwards = (run: Draft[]): boolean =>
    mostly(run.slice(1), (draft, i) => (draft.mid - run[i].mid) * (draft.right === 'call' ? 1 : -1) > 0);
  if (!mostly(runs, isBackwards)) return;
  const [{ right, line }] = runs.find(isBackwards)!;
  const fix = options.right
    ? 'Check --right.'
    : 'Calls and puts seem to be swapped, or these are not prices.';
  const trend = right === 'call' ? 'rise' : 'fall';
  throw new InputError(
    `${table.name}, line ${line}: the prices of ${right}s ${trend} with the strike. ${fix}`,
    { line },
  );
}

function suggestUnit(
  scale: number,
  level: number,
  discount: number,
  name: string,
  { options }: Reading,
): string {
  const isNear = (expected: number): boolean => scale / expected > 0.6 && scale / expected < 1.6;

  if (isNear(1 / level)) {
    return `The premiums look like units of the underlying, such as BTC. If so, name the column ${quote(`${name} (BTC)`)}, or multiply them by the forward.`;
  }
  if (scale > 5)
    return `The premiums look about ${show(scale, 1)} times too large, as if in cents or per contract. Give them per unit, in the strike's currency.`;
  if (discount > 0)
    return `The strikes look about ${show(1 / scale, 1)} times too large for the premiums. Give both in one currency.`;
  return `Check ${options.right ? '--right, ' : ''}the spot, and that the premiums are in the strike's currency, not in percent or in units of the underlying.`;
}
