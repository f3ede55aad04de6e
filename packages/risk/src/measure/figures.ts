// Value at risk and expected shortfall of equally likely losses, from the worst of them alone.

export type Interval = readonly [lower: number, upper: number];

export interface Figures<Each = number> {
  readonly valueAtRisk: Each;
  readonly expectedShortfall: Each;
}

const Z = 1.959964;
const OUTSIDE = 0.025;

/** Where the figures lie among losses that are ranked from the worst, which has rank 0. */
export class Tail {
  /** How many scenarios the tail holds. It need not be whole. */
  readonly size: number;
  /** Of the value at risk: the least loss that no more than `size` losses exceed. */
  readonly rank: number;
  /** Of the losses between which the true value at risk lies, 19 times in 20. The upper is -1 if none is that bad. */
  readonly bounds: { readonly upper: number; readonly lower: number };

  constructor(
    readonly count: number,
    confidence: number,
  ) {
    const share = 1 - confidence;
    this.size = Number((count * share).toPrecision(10));
    this.rank = Math.min(Math.floor(this.size), count - 1);
    // The number of losses above the true quantile is binomial.
    let [k, logChance, total, upper] = [0, count * Math.log(confidence), 0, -1];
    for (; k < count && (total += Math.exp(logChance)) < 1 - OUTSIDE; k++) {
      if (total <= OUTSIDE) upper = k;
      logChance += Math.log(((count - k) * share) / ((k + 1) * confidence));
    }
    this.bounds = { upper, lower: Math.min(k, count - 1) };
  }

  /** Of the loss at `rank` in the expected shortfall. */
  weightAt(rank: number): number {
    return Math.min(Math.max(this.size - rank, 0), 1) / this.size;
  }

  figures(ranked: Float64Array): Figures {
    const valueAtRisk = ranked[this.rank];
    let excess = 0;
    for (let k = 0; k < this.rank; k++) excess += ranked[k] - valueAtRisk;
    return { valueAtRisk, expectedShortfall: valueAtRisk + excess / this.size };
  }

  /** For the figures of the distribution that the scenarios were drawn from, if they are independent. */
  intervals(ranked: Float64Array): Figures<Interval> {
    const { upper, lower } = this.bounds;
    const { valueAtRisk, expectedShortfall } = this.figures(ranked);
    const valueAtRiskInterval = [ranked[lower], ranked[upper] ?? Infinity] as const;
    const excess = expectedShortfall - valueAtRisk;
    let squares = 0;
    for (let k = 0; k < this.rank; k++) squares += (ranked[k] - valueAtRisk) ** 2;
    const error = Math.sqrt(Math.max(squares - (excess * this.size) ** 2 / this.count, 0)) / this.size;
    // A sample that lacks the rare, large losses is low and scatters too little, so the upper side is longer.
    const skew = SKEW / Math.sqrt(this.size);
    const highest = upper < 0 ? Infinity : expectedShortfall + Z * error * (1 + skew);
    return {
      valueAtRisk: valueAtRiskInterval,
      expectedShortfall: [expectedShortfall - Z * error, Math.max(highest, valueAtRiskInterval[1])],
    };
  }

  /**
   * Weights by rank for the mean over the scenarios around the value at risk. One scenario alone would split it among the
   * trades by chance. The two sides are weighted so that their mean loss is the value at risk itself.
   */
  weightsAround(ranked: Float64Array): Float64Array {
    const { rank } = this;
    const reach = Math.min(Math.floor(Math.sqrt(this.size)) * 2, rank >> 1, ranked.length - 1 - rank);
    const gapTo = (side: number): number => {
      let total = 0;
      for (let k = 1; k <= reach; k++) total += Math.abs(ranked[rank + side * k] - ranked[rank]);
      return total;
    };
    const [above, below] = [gapTo(-1), gapTo(1)];
    const upperShare = above + below > 0 ? below / (above + below) : 0.5;
    const weights = new Float64Array(rank + reach + 1);
    weights.fill(2 * upperShare, rank - reach, rank).fill(2 * (1 - upperShare), rank + 1)[rank] = 1;
    return weights.map((weight) => weight / (2 * reach + 1));
  }
}

/** How much longer, times the root of the tail's size. It keeps the coverage near 95% from 10 scenarios up. */
const SKEW = 2.5;
