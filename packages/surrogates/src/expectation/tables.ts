// The estimators on arrays, for samples that have been drawn already.
import {
  column,
  defineKernel,
  gather,
  parameter,
  run,
  stack,
  type Expr,
  type RunOptions,
} from '@kolmo/kernel';
import type { Kernel } from '@kolmo/kernel';
import { refuse } from '@kolmo/kernel/errors';
import type { Estimator, GaussianStep } from './estimators.js';

/** A number for all rows, or each row's numbers one row after another. */
type Rows = number | ArrayLike<number>;

/** As `GaussianStep`. What an estimator does not read may be left out. */
export interface StepTable {
  readonly now?: Rows;
  readonly mean?: Rows;
  /** One matrix for all rows, or one for each. */
  readonly factor?: ArrayLike<number>;
}

export interface SampleTable extends StepTable {
  readonly later?: Rows;
  readonly values: ArrayLike<number>;
  readonly weights?: Rows;
}

export interface FittedExpectation {
  readonly coefficients: Float64Array;
  /** Row by row, with derivatives up to `order`, by default 0. */
  at(
    steps: StepTable,
    options?: RunOptions & { readonly order?: 0 | 1 | 2 },
  ): Promise<{ value: Float64Array; gradient?: Float64Array; hessian?: Float64Array }>;
}

const kernels = new WeakMap<Estimator, Map<string, Kernel>>();

/** Runs formulas of the table's steps. Each estimator compiles them once for each `name`. */
async function runOn(
  estimator: Estimator,
  name: string,
  build: (step: GaussianStep, later: Expr[]) => Kernel,
  { factor, ...columns }: Readonly<Record<string, Rows | undefined>> & StepTable,
  call: { rows: number; parameters?: { coefficients: Float64Array } },
  options: RunOptions,
): ReturnType<typeof run<string, string>> {
  const { dimension } = estimator;
  const isShared = factor?.length === dimension ** 2;
  const built = kernels.get(estimator) ?? kernels.set(estimator, new Map()).get(estimator)!;
  const key = `${name} ${isShared}`;
  if (!built.has(key)) {
    const axes = Array.from({ length: dimension }, (_, i) => i);
    const point = (input: string): Expr[] => axes.map((i) => gather(column(input, dimension), i));
    const matrix = (isShared ? parameter : column)('factor', dimension ** 2);
    const rows = axes.map((i) => axes.map((j) => gather(matrix, i * dimension + j)));
    built.set(key, build({ now: point('now'), mean: point('mean'), factor: rows }, point('later')));
  }
  const parameters = { ...call.parameters, ...(isShared && { factor }) };
  return run(
    built.get(key)!,
    { ...call, parameters, columns: isShared ? columns : { ...columns, factor } },
    options,
  );
}

/** Fits one cell. Undefined if the fit is truncated, as it is when there are fewer distinct rows than terms. */
export async function fitExpectation(
  estimator: Estimator,
  samples: SampleTable,
  options: RunOptions = {},
): Promise<FittedExpectation | undefined> {
  const gathering = (step: GaussianStep, later: Expr[]): Kernel =>
    defineKernel({ sums: { sums: estimator.statistics(step, later, column('values'), column('weights')) } });
  const table = { ...samples, weights: samples.weights ?? 1 };
  const { sums } = await runOn(estimator, 'fit', gathering, table, { rows: samples.values.length }, options);
  if (!sums.sums.every(Number.isFinite)) refuse('values', 'and the points must all be finite');
  const coefficients = estimator.solve(sums.sums);
  if (!coefficients) return undefined;
  return {
    coefficients,
    async at(steps, { order = 0, ...rest } = {}) {
      if (order > estimator.order)
        refuse('order', `is ${order}, but the estimator was made with ${estimator.order}`);
      const integrating = (step: GaussianStep): Kernel => {
        const { value, gradient, hessian } = estimator.expectations(
          parameter('coefficients', estimator.size),
          step,
        );
        return defineKernel({
          outputs: {
            value,
            ...(order > 0 && { gradient: stack(gradient) }),
            ...(order > 1 && { hessian: stack(hessian.flat()) }),
          } as Record<string, Expr>,
        });
      };
      const lengths = [steps.now, steps.mean].map((given) => (typeof given === 'object' ? given.length : 1));
      const call = {
        rows: Math.ceil(Math.max(...lengths) / estimator.dimension),
        parameters: { coefficients },
      };
      const { outputs } = await runOn(estimator, `at ${order}`, integrating, { ...steps }, call, rest);
      return { ...outputs, value: outputs.value };
    },
  };
}
