// Rounds of ever larger fits, from which the learners that fall behind drop out.
import type { FitOptions } from '../learner.js';
import type { Surrogate } from '../surrogate.js';
import type { Validation } from '../validation.js';
import { Refusals } from './candidates.js';
import type { Judge } from './judge.js';
import { OutOfLabels, type Labeller } from './labeller.js';
import type { Pool } from './pool.js';
import { before, errorOf, type Metric, type Search, type Standing } from './search.js';
import type { Track } from './tracks.js';

export interface Course {
  readonly labeller: Labeller;
  readonly pool: Pool;
  readonly judge: Judge;
  readonly metric: Metric;
  readonly target: number;
  readonly isExact: boolean;
  /** Calls at each point that would bring the label noise down to what the target needs. */
  readonly replicatesNeeded: number;
  /** Points on which a fit must meet the target before the search ends. */
  readonly confirmingPoints: number;
  readonly deadline: number;
}

interface Runner {
  readonly track: Track;
  /** Its best so far, and the one before. */
  fit?: Surrogate;
  earlier?: Surrogate;
  isOut?: boolean;
}

const [FIRST_ROWS, GROWTH, ROWS_FOR_LATE_STARTERS] = [125, 4, 2000];
/** Fresh points find somewhat larger errors than those that picked the fit. */
export const MARGIN = 0.8;
/** A round makes progress if it leaves less than this share of the error. */
const PROGRESS = 0.8;
/** The rate assumed of a learner with one fit, for each growth of the rows. */
const HOPEFUL_RATE = 0.35;

export class Race {
  readonly refusals = new Refusals();
  readonly #runners: Runner[];

  constructor(
    tracks: readonly Track[],
    private readonly course: Course,
    private readonly options: FitOptions,
  ) {
    this.#runners = tracks.map((track) => ({ track }));
  }

  #score(fit: Surrogate): Validation {
    return this.course.judge.score(fit) ?? ({ rmse: Infinity, maxError: Infinity } as Validation);
  }

  /** Lower is better. */
  #rank(fit: Surrogate): number {
    const { metric, target, isExact } = this.course;
    const { rmse, maxError } = this.#score(fit);
    // Noise adds the same to every fit's squared error, but not to its largest.
    if (!isExact || metric === 'rmse') return rmse;
    // Short of the target, as at a jump, the largest error alone is much a matter of luck.
    return maxError <= target ? maxError - target : Math.sqrt(maxError * rmse);
  }

  #error(fit: Surrogate): number {
    const { metric, isExact } = this.course;
    return errorOf(this.#score(fit), isExact ? metric : 'rmse');
  }

  get #ranked(): (Runner & { fit: Surrogate })[] {
    return this.#runners
      .filter((runner): runner is Runner & { fit: Surrogate } => runner.fit !== undefined)
      .sort((a, b) => this.#rank(a.fit) - this.#rank(b.fit));
  }

  get winner(): Surrogate | undefined {
    return this.#ranked[0]?.fit;
  }

  get leaderboard(): Standing[] {
    return this.#ranked.map(({ track: { name, variant }, fit }) => {
      const { rmse, maxError } = this.#score(fit);
      return { learner: name, variant, samples: fit.diagnostics.samples, rmse, maxError };
    });
  }

  async run(): Promise<Search['stopped']> {
    const { labeller, pool, isExact, deadline } = this.course;
    for (let rows = FIRST_ROWS, stalls = 0; stalls < 2; rows *= GROWTH) {
      await this.#sharpenJudge(rows);
      const [last, spent] = [this.winner, labeller.used];
      const field = this.#runners.filter(({ isOut }) => !isOut);
      for (const runner of field) {
        const isWaiting = runner.track.isLate && rows < ROWS_FOR_LATE_STARTERS && this.winner;
        if (!isWaiting) await this.#advance(runner, rows);
        // The first round is cheap, and is finished for the leaderboard's sake.
        if (last && (await this.#hasMetTarget())) return 'target';
      }
      if (await this.#hasMetTarget()) return 'target';
      if (performance.now() >= deadline || !this.winner) break;
      this.#dropLaggards();
      if (this.#runners.every(({ isOut }) => isOut)) break;
      pool.rivals = isExact ? this.#ranked.slice(0, 2).map(({ fit }) => fit) : [];
      const isStalled =
        last && isExact && labeller.used > spent && this.#error(this.winner) > PROGRESS * this.#error(last);
      stalls = isStalled && rows > ROWS_FOR_LATE_STARTERS ? stalls + 1 : 0;
    }
    if (performance.now() >= deadline || labeller.affordable < pool.size) return 'time';
    return labeller.left < labeller.used / 2 ? 'labels' : 'stalled';
  }

  async #advance(runner: Runner, rows: number): Promise<void> {
    const { labeller, judge, deadline } = this.course;
    const fit = await before(this.winner ? deadline : Infinity, this.options.signal, (signal) =>
      this.refusals.unless(() => runner.track.step(rows, { ...this.options, signal })),
    ).catch((error: unknown) => {
      if (error instanceof OutOfLabels) return undefined;
      throw error;
    });
    if (labeller.failure) throw labeller.failure.error;
    if (!fit || !judge.score(fit)) return void (runner.isOut = true);
    if (fit === runner.fit) return;
    runner.earlier = runner.fit;
    if (!runner.fit || this.#rank(fit) < this.#rank(runner.fit)) runner.fit = fit;
  }

  /** Out go those that would not catch the leader in two more rounds at their present rate. */
  #dropLaggards(): void {
    const [leader, ...others] = this.#ranked;
    const rateOf = ({ fit, earlier }: typeof leader): number =>
      earlier ? this.#error(fit) / this.#error(earlier) : HOPEFUL_RATE;
    const aim = this.#error(leader.fit) * (leader.isOut ? 1 : Math.sqrt(rateOf(leader)));
    others.forEach((runner, place) => {
      // Under noise many fits look alike, and a few of them are enough.
      const isCrowded = !this.course.isExact && runner.earlier !== undefined && place >= 2;
      if (isCrowded || this.#error(runner.fit) * rateOf(runner) ** 2 > aim) runner.isOut = true;
    });
  }

  /** As fits improve, it takes more replicates to tell their error from the noise. */
  async #sharpenJudge(rows: number): Promise<void> {
    const { judge, labeller, replicatesNeeded } = this.course;
    const affordable = Math.floor(labeller.left / (4 * judge.size));
    const replicates = Math.min(replicatesNeeded, Math.floor(rows / FIRST_ROWS), affordable);
    if (replicates >= 2 * judge.replicates) await judge.draw(judge.size, replicates);
  }

  async #hasMetTarget(): Promise<boolean> {
    const { judge, labeller, metric, target, isExact, confirmingPoints } = this.course;
    const meets = (): boolean =>
      this.winner !== undefined && errorOf(this.#score(this.winner), metric) <= MARGIN * target;
    if (!meets()) return false;
    const more = Math.min(confirmingPoints - judge.size, labeller.left >> 1);
    if (isExact && more > 0) await judge.draw(more, judge.replicates);
    return meets();
  }
}
