// The levels of inventory that a store may hold.

export interface Sizes {
  readonly capacity: number;
  readonly inventory: number;
  /** The most that can go in, and come out, on one date. */
  readonly rates: readonly number[];
}

export interface Levels {
  readonly spacing: number;
  /** Rising from 0 to the capacity. All but the two ends are whole spacings from today's inventory. */
  readonly volumes: readonly number[];
  readonly start: number;
}

const SLACK = 1e-9;
const USUAL_MOST = 256;
/** Levels cost time, so this much more of a rate may be lost for each hundred that are spared. */
const LOSS_PER_LEVEL = 0.002 / 100;

export const stepsIn = (volume: number, spacing: number): number => Math.floor(volume / spacing + SLACK);

/** The share of a rate that is lost when it is rounded down to whole spacings. */
export const lossOf = (rate: number, spacing: number): number =>
  rate > 0 ? Math.max(1 - (stepsIn(rate, spacing) * spacing) / rate, 0) : 0;

/** The widest spacing that nearly divides the rates. One that leaves a short step at either end is charged for it. */
export function spacingFor({ capacity, inventory, rates }: Sizes): number {
  const positive = [...new Set(rates.filter((rate) => rate > 0))];
  const finest = Math.min(capacity / USUAL_MOST, ...positive);
  const candidates = [capacity, ...positive].flatMap((volume) =>
    Array.from({ length: Math.min(stepsIn(volume, finest), USUAL_MOST) }, (_, k) => volume / (k + 1)),
  );
  const penalty = (spacing: number): number => {
    const ends = [inventory, capacity - inventory].map(
      (volume) => (volume * lossOf(volume, spacing)) / capacity,
    );
    const worst = Math.max(0, ...positive.map((rate) => lossOf(rate, spacing)));
    return worst + (ends[0] + ends[1]) / 4 + (LOSS_PER_LEVEL * capacity) / spacing;
  };
  return candidates.reduce((best, spacing) => (penalty(spacing) < penalty(best) ? spacing : best));
}

export function levelsOf({ capacity, inventory }: Sizes, spacing: number): Levels {
  const [below, above] = [inventory, capacity - inventory].map((volume) =>
    Math.max(Math.ceil(volume / spacing - SLACK), 0),
  );
  const volumes = Array.from({ length: below + above + 1 }, (_, k) => inventory + (k - below) * spacing);
  return { spacing, volumes: volumes.with(0, 0).with(-1, capacity), start: below };
}
