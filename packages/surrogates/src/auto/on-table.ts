// Successive halving: every learner tries a sample of the rows, and only the promising ones see more.
import { InputError } from '@kolmo/kernel/errors';
import { rootMeanSquare } from '@kolmo/math/mean';
import { axesOf, byName, type Domain } from '../domain.js';
import { isSource, pickPoints, pickSample, type Sample } from '../labels.js';
import type { FitOptions, TrainingData, TrainingTable } from '../learner.js';
import { foldsOf } from '../split.js';
import { spreadIndices, spreadOf } from '../statistics.js';
import type { Surrogate } from '../surrogate.js';
import { splitTable } from '../table-fit.js';
import { candidatesFor, Refusals, type Candidate } from './candidates.js';
import { before, deadlineAfter, type AutoOptions, type Standing, type NamedWarp } from './search.js';
import type { Outcome } from './verdict.js';

const [FIRST_ROWS, GROWTH] = [1000, 8];
/** A rung with less growth than this would cost more than the last, and tell little. */
const LEAST_GROWTH = 2;
/** Learners are scored on as many folds as hold the first number of rows. */
const [ENOUGH_SCORED_ROWS, MOST_SCORED_ROWS] = [120, 10_000];
/** A learner goes on if its error is within this factor of the best, and it is among this many. */
const [NEAR, MOST_SURVIVORS] = [1.5, 3];
/** Of the labels' spread. A difference below it is rounding. */
const ROUNDING = 1e-9;

interface Entry {
  readonly candidate: Candidate;
  readonly standing: Standing;
  readonly fit: Surrogate;
  /** How far its error fell from the last rung to this one. */
  readonly gain?: number;
}

/** A positive input whose rows crowd its lower end is better seen through its logarithm. */
function warpOf(column: Float64Array, lowest: number): NamedWarp {
  const sorted = column.toSorted();
  const [median, highest] = [sorted[sorted.length >> 1], sorted.at(-1)!];
  return lowest > 0 && median - lowest < 0.2 * (highest - lowest) ? 'log' : 'linear';
}

class Trials {
  readonly refusals = new Refusals();
  readonly #splits: { train: Uint32Array; test: Sample }[];
  /** The rows that a trial may train on. */
  readonly rows: number;

  constructor(
    private readonly domain: Domain,
    private readonly training: Sample,
    private readonly dates: Float64Array | undefined,
    private readonly options: FitOptions,
  ) {
    const folds = foldsOf({ columns: Object.values(training.inputs), dates, seed: options.seed ?? 1 });
    const needed = Math.ceil(ENOUGH_SCORED_ROWS / folds.rows[0].length);
    this.#splits = folds.trials.slice(-needed).map(({ train, test }) => ({
      train: Uint32Array.from(train.flatMap((fold) => [...folds.rows[fold]])).sort(),
      test: pickSample(training, thinned(folds.rows[test], MOST_SCORED_ROWS)),
    }));
    this.rows = this.#splits.at(-1)?.train.length ?? 0;
  }

  async score(
    candidate: Candidate,
    most: number,
    signal: AbortSignal | undefined,
  ): Promise<Entry | undefined> {
    const { domain, training, dates } = this;
    const options = { ...this.options, signal, heldOutShare: 0, onProgress: undefined };
    const errors: number[] = [];
    let fit: Surrogate | undefined;
    for (const { train, test } of this.#splits) {
      const rows = thinned(train, most);
      const table = {
        domain,
        ...pickSample(training, rows),
        dates: dates && pickPoints({ dates }, rows).dates,
      };
      const learner = most > FIRST_ROWS ? candidate.learner : (candidate.trial ?? candidate.learner);
      fit = await this.refusals.unless(() => learner(rows.length).fit<string>(table, options));
      if (!fit) return undefined;
      fit.predictBatch(test.inputs).values.forEach((value, row) => errors.push(value - test.values[row]));
    }
    const rmse = rootMeanSquare(errors);
    if (!fit || !Number.isFinite(rmse)) return undefined;
    const maxError = errors.reduce((largest, error) => Math.max(largest, Math.abs(error)), 0);
    const { name: learner, variant } = candidate;
    return {
      candidate,
      fit,
      standing: { learner, variant, samples: Math.min(most, this.rows), rmse, maxError },
    };
  }
}

/** Whether `growth` times the rows could make it the leader. */
function canWin({ candidate, standing, gain }: Entry, place: number, leader: Entry, growth: number): boolean {
  const best = leader.standing.rmse;
  if (place === 0) return true;
  // Gains shrink from one rung to the next.
  if (gain !== undefined) return standing.rmse - best < (gain - (leader.gain ?? 0)) / 2;
  if (candidate.isLate) return standing.rmse < best * Math.max(NEAR, Math.sqrt(growth));
  return standing.rmse < best * NEAR && place < MOST_SURVIVORS;
}

const thinned = (rows: Uint32Array, most: number): Uint32Array =>
  spreadIndices(rows.length, most).map((k) => rows[k]);

export async function searchTable(
  data: TrainingData & TrainingTable,
  settings: AutoOptions,
  options: FitOptions,
): Promise<Outcome> {
  // Half of the time is left for the winner's fit to all the rows.
  const [halfway, deadline] = [0.5, 1].map((share) =>
    deadlineAfter(settings.seconds && share * settings.seconds),
  );
  const given = data.heldOut;
  const { domain, training, dates, ...split } = splitTable(
    data,
    { seed: options.seed, heldOutShare: given ? 0 : options.heldOutShare },
    given && !isSource(given) ? given : undefined,
  );
  const heldOut = given ?? split.heldOut;
  const axes = axesOf(domain);
  const warps = byName(Object.keys(domain), (i) => warpOf(training.inputs[axes[i].name], axes[i].min));
  const trials = new Trials(domain, training, dates, options);
  const rounding = ROUNDING * spreadOf(training.values).deviation;

  const entries = new Map<Candidate, Entry>();
  const ranked = (): Entry[] =>
    [...entries.values()].sort(
      (a, b) => Math.max(a.standing.rmse, rounding) - Math.max(b.standing.rmse, rounding),
    );
  const inputs = Object.values(training.inputs).filter((column) =>
    column.some((x) => x !== column[0]),
  ).length;
  let field = candidatesFor({ warps, inputs, isExact: false, rows: training.values.length }, settings);
  for (let most = FIRST_ROWS; field.length > 0; most *= GROWTH) {
    for (const [done, candidate] of field.entries()) {
      options.onProgress?.({ stage: 'fitting', done, total: field.length + 1 });
      const limit = entries.size > 0 ? halfway : Infinity;
      const entry = await before(limit, options.signal, (signal) => trials.score(candidate, most, signal));
      const earlier = entries.get(candidate)?.standing.rmse;
      if (entry) entries.set(candidate, { ...entry, gain: earlier && earlier - entry.standing.rmse });
    }
    const [leader] = ranked();
    if (LEAST_GROWTH * most > trials.rows || !leader || leader.standing.rmse <= rounding) break;
    field = ranked()
      .filter(
        (entry, place) => field.includes(entry.candidate) && canWin(entry, place, leader, trials.rows / most),
      )
      .map(({ candidate }) => candidate);
    if (field.length === 1) break;
  }

  const [winner] = ranked();
  const rows = training.values.length;
  if (!winner) {
    throw new InputError(
      `No learner could be compared on ${rows} training ${rows === 1 ? 'row' : 'rows'}. Add rows at other points, or name a learner.${trials.refusals.reason}`,
      { field: 'inputs' },
    );
  }
  const isLate = performance.now() >= halfway;
  const table = { domain, ...training, dates, heldOut };
  const whole = await before(deadline, options.signal, (signal) =>
    trials.refusals.unless(() =>
      winner.candidate.learner(rows).fit<string>(table, { ...options, signal, heldOutShare: 0 }),
    ),
  );
  const measured = { ...options, count: options.heldOutCount };
  return {
    fit: whole ?? (heldOut ? await winner.fit.validate(heldOut, measured) : winner.fit),
    unusedRows: whole ? 0 : rows - winner.fit.diagnostics.samples,
    metric: settings.metric ?? 'rmse',
    targetError: settings.targetError,
    stopped: isLate || performance.now() >= deadline ? 'time' : 'table',
    labels: data.values.length,
    labelNoise: training.standardErrors && rootMeanSquare(training.standardErrors),
    leaderboard: ranked().map(({ standing }) => standing),
  };
}
