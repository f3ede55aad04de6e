// A small network's residuals and their derivatives by its weights, as the Gauss-Newton method needs them.
import {
  chooseDevice,
  column,
  concat,
  defineKernel,
  gradient,
  mul,
  run,
  SCALAR,
  toReal,
} from '@kolmo/kernel';
import type { Kernel, RunOptions, Value } from '@kolmo/kernel';
import { refuse } from '@kolmo/kernel/errors';
import { gram, type DenseOptions } from '@kolmo/math';
import { bindParts, DEFAULT_PREFIX, parameterOf, type Bound } from './bind.js';
import { checkRows, type Rows } from './engine.js';
import { isTrained, stepParameters } from './objective.js';
import type { Parts } from './parts.js';
import { viewsOf, type Layout } from './weights.js';

/** One residual a row, with its kernels. Keep it to train again without compiling again. */
export interface Residuals<P extends Parts = Parts> extends Layout {
  readonly parts: P;
  readonly valueKernel: Kernel<'residual'>;
  readonly jacobianKernel: Kernel<'slopes'>;
  /** Sums the rows of the Jacobian, each times a factor. */
  readonly productKernel: Kernel;
}

const MAX_WEIGHTS = 5000;
const FACTOR = `${DEFAULT_PREFIX}.factor`;
/** Values of the Jacobian that are held at once. */
const CHUNK_VALUES = 2 ** 21;

export function defineResiduals<P extends Parts>(options: {
  readonly parts: P;
  readonly residual: (parts: Bound<P>) => Value;
}): Residuals<P> {
  const { parts } = options;
  const { bound, slots, size } = bindParts(parts, DEFAULT_PREFIX);
  if (size > MAX_WEIGHTS)
    refuse('parts', `may have ${MAX_WEIGHTS} weights for least squares, got ${size}; use train`);
  const isBounded = ({ lower, upper, length }: Layout['slots'][number]): boolean =>
    [lower, upper].some((bound) =>
      typeof bound === 'function'
        ? Array.from({ length }, (_, k) => bound(k)).some(Number.isFinite)
        : Number.isFinite(bound),
    );
  const held = slots.find((slot) => !isTrained(slot) || isBounded(slot));
  if (held)
    refuse(
      held.name,
      'is frozen, bounded or a running statistic, which least squares cannot respect; use train',
    );
  const residual = toReal(options.residual(bound));
  if (residual.length !== SCALAR)
    refuse('residual', `must be one number for a row, got a vector of ${residual.length}`);
  const tensors = slots.map((slot) => parameterOf(slot));
  const products = gradient(mul(residual, column(FACTOR)), tensors).gradient;
  return {
    parts,
    slots,
    size,
    valueKernel: defineKernel({ outputs: { residual } }),
    jacobianKernel: defineKernel({ outputs: { slopes: concat(...gradient(residual, tensors).gradient) } }),
    productKernel: defineKernel({
      sums: Object.fromEntries(slots.map(({ name }, k) => [name, products[k]])),
    }),
  };
}

/** The residuals r and the Jacobian J of one table, at any weights. */
export class Linearisation {
  readonly options: DenseOptions;

  constructor(
    private readonly residuals: Residuals,
    private readonly table: Rows,
    { seed = 1, threads, executor, signal, device }: Omit<RunOptions, 'precision'> & { seed?: number },
    iterations: number,
  ) {
    checkRows('rows', table.rows);
    const work = iterations * table.rows * residuals.size ** 2;
    this.options = { device: chooseDevice({ device }, work), threads, executor, signal };
    this.table = { ...table, parameters: { ...table.parameters, ...stepParameters(seed, 0) } };
  }

  #at(weights: Float64Array): Rows {
    const { rows, columns, parameters } = this.table;
    return {
      rows,
      columns,
      parameters: { ...parameters, ...viewsOf(this.residuals, weights, `${DEFAULT_PREFIX}.`) },
    };
  }

  async values(weights: Float64Array): Promise<Float64Array> {
    return (await run(this.residuals.valueKernel, this.#at(weights), this.options)).outputs.residual;
  }

  /** J' `factors`. */
  async product(weights: Float64Array, factors: Float64Array): Promise<Float64Array> {
    const call = this.#at(weights);
    const columns = { ...call.columns, [FACTOR]: factors };
    const { sums } = await run(this.residuals.productKernel, { ...call, columns }, this.options);
    const result = new Float64Array(weights.length);
    for (const { name, offset } of this.residuals.slots) result.set(sums[name], offset);
    return result;
  }

  /** J'J, from a few rows at a time. */
  async normal(weights: Float64Array): Promise<Float64Array> {
    const { rows: total, columns = {}, parameters } = this.#at(weights);
    const size = weights.length;
    const chunk = Math.ceil(CHUNK_VALUES / size);
    let normal: Float64Array | undefined;
    for (let firstRow = 0; firstRow < total; firstRow += chunk) {
      const rows = Math.min(chunk, total - firstRow);
      const part = Object.entries(columns).map(([name, values]) => {
        if (!(values instanceof Float64Array)) return [name, values];
        const width = values.length / total;
        return [name, values.subarray(firstRow * width, (firstRow + rows) * width)];
      });
      const call = { rows, firstRow, parameters, columns: Object.fromEntries(part) };
      const { slopes } = (await run(this.residuals.jacobianKernel, call, this.options)).outputs;
      const { values } = await gram({ values: slopes, rows, columns: size }, this.options);
      if (normal) for (let k = 0; k < values.length; k++) normal[k] += values[k];
      else normal = values;
    }
    return normal!;
  }
}
