// Arranges options into the rows of the Fourier kernel, and gives those that miss the tolerance another try.
import { InputError, run, runSync, type Call, type Kernel, type Runtime } from '@kolmo/kernel';
import type { CharacteristicFunction } from './characteristic.js';
import { fourierKernels, MOST_NODES, parameterInput } from './fourier-kernel.js';
import type { FourierKernels, FourierSlopes } from './fourier-kernel.js';
import { inFloat64, type BatchOptions } from './rows.js';

export interface FourierGridOptions {
  /** Years, above 0. */
  readonly expiry: ArrayLike<number>;
  /** ln(K / F) */
  readonly logStrike: ArrayLike<number>;
  readonly slopes: FourierSlopes;
  /** Relative to each value. */
  readonly tolerance: number;
  /** An integral that needs more terms than this at its first step fails. By default a million. */
  readonly mostNodes?: number | undefined;
  /** A column for each of the model's parameters, if every option has its own. `evaluate` then takes none. */
  readonly scenarios?: readonly ArrayLike<number>[];
}

/** Undiscounted and over the forward, for calls where `logStrike` >= 0 and puts elsewhere. */
export interface FourierValues {
  readonly values: Float64Array;
  /** An estimate, and NaN where the integral failed. */
  readonly errors: Float64Array;
  /**
   * Run after run of derivatives: in each parameter, then with `all` in the expiry at a fixed forward, and the
   * first and second in the forward (the second times the forward).
   */
  readonly slopes: Float64Array;
  readonly runtime: Runtime;
}

/** Strikes per row. More would share more work, but lie further from the row's saddle point. */
const WIDTH = 8;
/** The error estimate is cautious: it may exceed the tolerance by this factor. */
const CAUTION = 30;
/** Options that miss the tolerance get a row each, with the step divided by these in turn. */
const DENSITIES = [1, 1.25, 3, 9, 27];

interface Layout {
  /** The option in each place of each row, or -1 in a place that only repeats its neighbour. */
  readonly options: Int32Array;
  readonly rows: number;
  readonly columns: Readonly<Record<string, Float64Array>>;
}

type Answer = { readonly outputs: Readonly<Record<string, Float64Array>>; readonly runtime: Runtime };

/** Out-of-the-money values of fixed options, for any number of parameter sets. Inputs are not checked. */
export class FourierGrid {
  readonly #inputs: readonly string[];
  readonly #options: FourierGridOptions;
  readonly #width: number;
  readonly #kernels: FourierKernels;
  readonly #slopeNames: readonly string[];
  readonly #layout: Layout;

  constructor(model: CharacteristicFunction, options: FourierGridOptions) {
    if (model.revival && !model.envelope) {
      const message =
        'method must be "cos" or "carr-madan" for a function with a revival and no envelope, got "contour".';
      throw new InputError(message, { field: 'method' });
    }
    this.#inputs = model.parameters.map(parameterInput);
    this.#options = options;
    const byRow = options.scenarios !== undefined;
    this.#width = byRow || options.expiry.length === 1 ? 1 : WIDTH;
    this.#kernels = fourierKernels(model, options.slopes, this.#width, byRow);
    this.#slopeNames = Object.keys(this.#kernels.integral.outputs).filter((name) => name.startsWith('slope'));
    this.#layout = this.#arrange(
      byRow ? Array.from(options.expiry, (_, option) => [option]) : neighbours(options, this.#width),
    );
  }

  /** `parameters` are in the model's order. */
  async evaluate(parameters: ArrayLike<number>, options?: BatchOptions): Promise<FourierValues> {
    const attempts = this.#attempts(parameters);
    let next = attempts.next();
    while (!next.done) next = attempts.next(await run(...next.value, inFloat64(options)));
    return next.value;
  }

  evaluateSync(parameters: ArrayLike<number>, options?: Pick<BatchOptions, 'device'>): FourierValues {
    const attempts = this.#attempts(parameters);
    let next = attempts.next();
    while (!next.done) next = attempts.next(runSync(...next.value, inFloat64(options)));
    return next.value;
  }

  *#attempts(given: ArrayLike<number>): Generator<[Kernel, Call], FourierValues, Answer> {
    const { expiry, tolerance, scenarios, mostNodes = MOST_NODES } = this.#options;
    const { contour, integral } = this.#kernels;
    const count = expiry.length;
    const found = {
      values: new Float64Array(count),
      errors: new Float64Array(count),
      slopes: new Float64Array(count * this.#slopeNames.length),
    };
    let layout = this.#layout;
    let runtime: Runtime | undefined;
    for (let attempt = 0; ; attempt++) {
      const density = DENSITIES[attempt];
      const budget = Math.ceil(density * mostNodes);
      const parameters: Record<string, number> = { tolerance, density, mostNodes: budget };
      if (!scenarios) this.#inputs.forEach((name, j) => (parameters[name] = given[j]));
      const call = { rows: layout.rows, columns: layout.columns, parameters };
      if (contour) call.columns = { ...call.columns, contour: (yield [contour, call]).outputs.contour };
      const answer = yield [integral, call];
      const { outputs } = answer;
      runtime ??= answer.runtime;
      this.#slopeNames.forEach((name, j) => place(layout.options, outputs[name], found.slopes, j * count));
      const missed = collect(layout.options, outputs, found, CAUTION * tolerance, attempt > 0);
      const isSpent = mostNodes < MOST_NODES && outputs.unfinished.some((rest) => rest > 0);
      if (missed.length === 0 || isSpent || attempt === DENSITIES.length - 1)
        return Object.assign(found, { runtime });
      layout = this.#arrange(missed.map((option) => [option]));
    }
  }

  #arrange(groups: readonly (readonly number[])[]): Layout {
    const { expiry, logStrike, scenarios = [] } = this.#options;
    const [rows, width] = [groups.length, this.#width];
    const options = new Int32Array(rows * width).fill(-1);
    const columns: Record<string, Float64Array> = {
      expiry: new Float64Array(rows),
      side: new Float64Array(rows),
      logStrike: new Float64Array(rows * width),
    };
    groups.forEach((group, row) => {
      columns.expiry[row] = expiry[group[0]];
      columns.side[row] = logStrike[group[0]] >= 0 ? 1 : -1;
      options.set(group, row * width);
      for (let j = 0; j < width; j++) columns.logStrike[row * width + j] = logStrike[group[j] ?? group[0]];
    });
    scenarios.forEach((values, j) => {
      columns[this.#inputs[j]] = new Float64Array(rows).map((_, row) => values[groups[row][0]]);
    });
    return { options, rows, columns };
  }
}

/** The options by expiry and side, each such run cut into equal groups of at most `width`. */
function neighbours({ expiry, logStrike }: FourierGridOptions, width: number): number[][] {
  const order = Array.from(expiry, (_, option) => option);
  order.sort((a, b) => expiry[a] - expiry[b] || logStrike[a] - logStrike[b]);
  const groups: number[][] = [];
  for (let start = 0, end = 1; start < order.length; end++) {
    const [first, next] = [order[start], order[end]];
    if (expiry[next] === expiry[first] && logStrike[next] >= 0 === logStrike[first] >= 0) continue;
    for (let left = Math.ceil((end - start) / width); left > 0; left--) {
      groups.push(order.slice(start, (start += Math.ceil((end - start) / left))));
    }
  }
  return groups;
}

function place(options: Int32Array, source: Float64Array, target: Float64Array, offset: number): void {
  for (let at = 0; at < options.length; at++) if (options[at] >= 0) target[offset + options[at]] = source[at];
}

/** Stores values and errors, and returns the options that a row of their own or a finer step could improve. */
function collect(
  options: Int32Array,
  { value, ruleError, roundingError }: Answer['outputs'],
  { values, errors }: Pick<FourierValues, 'values' | 'errors'>,
  tolerance: number,
  isAlone: boolean,
): number[] {
  const missed: number[] = [];
  for (let at = 0; at < options.length; at++) {
    const option = options[at];
    if (option < 0) continue;
    const error = ruleError[at] + roundingError[at];
    // A negative value is rounding around zero, and its size is part of the error.
    values[option] = Math.max(value[at], 0);
    errors[option] = Math.max(error, -value[at]);
    const isSettled = error <= tolerance * value[at] || (isAlone && ruleError[at] <= roundingError[at]);
    if (!isSettled) missed.push(option);
  }
  return missed;
}
