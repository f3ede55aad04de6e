// Chooses, round by round, the scenarios in which the real pricers take the place of stand-ins (Risk and Ludkovski,
// 2018): those nearest the value at risk, which decide it, and an even spread of the tail, which measures the shortfall's bias.
import { rowsAt, deviationOf, mean } from '@kolmo/math';
import { indices } from '../revalue/revaluation.js';
import type { Figures, Tail } from './figures.js';
import { ranking } from './worst.js';

export interface RepricingSettings {
  /**
   * The error that stand-ins may leave in either figure, as a share of it. 0 reprices the whole tail.
   * By default 0.001, or the standard error of the real pricers if that is more.
   */
  readonly tolerance?: number | undefined;
  /**
   * The most scenarios to reprice. By default as many as cost a minute, but at least 64, or 32 times that while
   * an error is above 0.5% of its figure. There is no limit if `tolerance` is 0.
   */
  readonly mostScenarios?: number | undefined;
}

/** One figure's view of the losses: exact where repriced, and elsewhere moved by the mean error of its own sample. */
export interface View {
  readonly sample: readonly number[];
  /** Scenarios from the worst loss down, and their losses. */
  readonly order: readonly number[];
  readonly ranked: Float64Array;
}

const USUAL_TOLERANCE = 1e-3;
const FIRST_SAMPLE = 8;
/** They are unlike the rest of the tail, and a stand-in is least sure of them. */
const VERY_WORST = 2;
/** No scenario is taken to be wrong by more than this many times the largest error seen. */
const REACH = 2;
/** What is left of the tail is all repriced if it is this short, or this cheap. */
const FINISH = { scenarios: 32, seconds: 2 };
const BUDGET = { scenarios: 64, seconds: 60 };
/** A hedged book has little risk beside its trades' errors. An error of this share is worth so many budgets. */
const GRAVE = { tolerance: 0.005, budgets: 32 };

/** Student's 97.5% quantile, a little high. */
const student = (count: number): number => 1.96 + 3 / Math.max(count - 1, 0.3);

/** Each point falls in one of the widest gaps that those before it left in (0, 1). */
function vanDerCorput(index: number): number {
  let point = 0;
  for (let rest = index, digit = 0.5; rest > 0; rest >>= 1, digit /= 2) point += digit * (rest & 1);
  return point;
}

/** Scenarios are known by their rank among the losses that the stand-ins gave. */
export class Repricing {
  /** The true loss less that by stand-ins. */
  readonly errors = new Map<number, number>();
  readonly #samples = { valueAtRisk: [] as number[], expectedShortfall: [] as number[] };
  /** The real pricers' own standard error. */
  noise = 0;
  readonly #tolerance: number | undefined;
  readonly #most: { readonly usually: number; readonly ifGrave: number };
  readonly #views = new Map<keyof Figures, View & { readonly repriced: number }>();
  #drawn = 0;

  /** `cost` is that of one scenario, in seconds. */
  constructor(
    private readonly losses: Float64Array,
    private readonly tail: Tail,
    private readonly cost: number,
    { tolerance, mostScenarios }: RepricingSettings,
  ) {
    this.#tolerance = tolerance;
    const budget = tolerance !== 0 ? Math.floor(Math.max(BUDGET.scenarios, BUDGET.seconds / cost)) : Infinity;
    this.#most = { usually: mostScenarios ?? budget, ifGrave: mostScenarios ?? GRAVE.budgets * budget };
  }

  view(figure: keyof Figures): View {
    const [sample, known] = [this.#samples[figure], this.#views.get(figure)];
    if (known?.repriced === this.errors.size) return known;
    const bias = sample.length > 0 ? mean(this.#errorsOf(sample)) : 0;
    const losses = this.losses.map((loss) => loss + bias);
    for (const [k, error] of this.errors) losses[k] = this.losses[k] + error;
    const order = ranking(losses);
    const view = { sample, order, ranked: rowsAt(losses, 1, order), repriced: this.errors.size };
    this.#views.set(figure, view);
    return view;
  }

  get figures(): Figures {
    const of = (figure: keyof Figures): number => this.tail.figures(this.view(figure).ranked)[figure];
    return { valueAtRisk: of('valueAtRisk'), expectedShortfall: of('expectedShortfall') };
  }

  /** The scenarios that have not been repriced and may belong to the tail, the nearest to its edge first. */
  get open(): number[] {
    if (this.cost === 0) return [];
    const { valueAtRisk } = this.figures;
    const gap = (k: number): number => this.losses[k] - valueAtRisk;
    const reach = this.#reach;
    const open = indices(this.losses.length).filter(
      (k) => !this.errors.has(k) && (gap(k) > -reach || k <= this.tail.rank),
    );
    return open.sort((a, b) => Math.abs(gap(a)) - Math.abs(gap(b)));
  }

  /** How far the figures may be from those of a full revaluation, 19 times in 20. */
  get error(): Figures {
    const { open, tail, losses } = this;
    const unseen = this.#mayLieBeyond ? this.#reach : 0;
    if (open.length === 0) return { valueAtRisk: unseen, expectedShortfall: unseen };
    const { valueAtRisk, expectedShortfall } = this.figures;
    const excess = expectedShortfall - valueAtRisk;
    const [near, within] = Object.values(this.#samples).map((sample) => {
      const errors = sample.length > 1 ? this.#errorsOf(sample) : Float64Array.from(this.errors.values());
      const deviation = deviationOf(errors) * Math.sqrt(errors.length / Math.max(errors.length - 1, 1));
      return { deviation, ofMean: deviation / Math.sqrt(errors.length), factor: student(errors.length) };
    });
    // Errors of either sign widen the distribution, and they carry some scenarios across the edge by chance.
    const widening = Math.min(near.deviation ** 2 / (2 * excess) || 0, near.deviation);
    const atEdge = Number(Math.abs(losses[open[0]] - valueAtRisk) <= this.#reach);
    const chance = Math.min(Math.sqrt((near.deviation * excess) / tail.size), near.deviation);
    const share = Math.min(open.length / tail.size, 1);
    return {
      valueAtRisk: atEdge && near.factor * Math.hypot(near.ofMean, chance) + widening,
      expectedShortfall:
        share *
        (within.factor * Math.hypot(within.ofMean, within.deviation / Math.sqrt(open.length)) + widening),
    };
  }

  get isTailExact(): boolean {
    return this.open.length === 0 && !this.#mayLieBeyond;
  }

  get meetsTolerance(): boolean {
    return this.#isWithin(this.#tolerance ?? USUAL_TOLERANCE, this.#tolerance === undefined ? this.noise : 0);
  }

  /** The scenarios of the next round, or none. Their errors must be in `errors` before anything else is asked. */
  next(): number[] {
    const { open, errors, tail } = this;
    const isGrave = errors.size > 0 && !this.#isWithin(GRAVE.tolerance, this.noise);
    const room = this.#most[isGrave ? 'ifGrave' : 'usually'] - errors.size;
    const isShort = open.length <= FINISH.scenarios || open.length * this.cost <= FINISH.seconds;
    const finishes = (isShort || this.#tolerance === 0) && open.length <= room;
    if (room <= 0 || (!finishes && errors.size > 0 && this.meetsTolerance)) return [];
    if (finishes && errors.size > 0) return open;

    const picked = new Set(errors.size === 0 ? open.filter((k) => k < Math.min(VERY_WORST, room >> 3)) : []);
    const size = Math.min(Math.max(2 * FIRST_SAMPLE, errors.size), room - picked.size) + picked.size;
    const take = (figure: keyof Figures, k: number): void => {
      if (!picked.has(k) && !errors.has(k)) this.#samples[figure].push(k);
      if (!errors.has(k)) picked.add(k);
    };
    const half = (size + picked.size) >> 1;
    while (picked.size < half && this.#drawn < 2 * tail.size && open.length > 0)
      take('expectedShortfall', Math.floor(vanDerCorput(++this.#drawn) * tail.size));
    for (const k of open) if (picked.size < size) take('valueAtRisk', k);
    return [...picked];
  }

  /** Whether both errors are at most a `share` of their figures, or at most `least`. */
  #isWithin(share: number, least: number): boolean {
    const { error, figures } = this;
    return (['valueAtRisk', 'expectedShortfall'] as const).every(
      (figure) => error[figure] <= Math.max(share * Math.abs(figures[figure]), least),
    );
  }

  /** Whether errors are so large that a scenario which was not kept could belong to the tail. */
  get #mayLieBeyond(): boolean {
    const { losses, tail } = this;
    return losses.length < tail.count && losses[losses.length - 1] + this.#reach > this.figures.valueAtRisk;
  }

  get #reach(): number {
    let largest = 0;
    for (const error of this.errors.values()) largest = Math.max(largest, Math.abs(error));
    return REACH * largest;
  }

  #errorsOf(sample: readonly number[]): Float64Array {
    return Float64Array.from(sample, (k) => this.errors.get(k)!);
  }
}
