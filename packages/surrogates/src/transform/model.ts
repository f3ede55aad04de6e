import { InputError } from '@kolmo/kernel/errors';
import { quote } from '@kolmo/kernel/messages';
import type { Axis } from '../domain.js';
import { checkAxes, type Evaluator, type FittedModel, type ModelKind } from '../model.js';
import { chain, checkProgram, ProgramRunner, type Program } from './program.js';

/** The `scaling` of a transformed model. The results of its program are the inner model's inputs, then the scale. */
export interface Transform extends Program {
  readonly inner: Pick<FittedModel, 'kind' | 'domain' | 'scaling'>;
  /** The range of each of the inner model's inputs, if points beyond it are refused. */
  readonly ranges?: readonly Axis[];
}

export function partsOf<Kind extends ModelKind>(
  model: FittedModel,
  kinds: readonly Kind[],
): { program: Program; kind: Kind; inner: FittedModel; ranges?: readonly Axis[] } {
  const transform = model.scaling as Transform | undefined;
  const program = checkProgram(transform, model.domain.length);
  const { kind: name, domain, scaling } = transform!.inner ?? {};
  const kind = kinds.find((candidate) => candidate.name === name);
  if (!kind) throw new InputError(`it wraps a model of the unknown kind ${quote(name)}.`);
  checkAxes(domain);
  const { ranges } = transform!;
  if (ranges !== undefined) checkAxes(ranges);
  if (program.results.length !== domain.length + 1 || (ranges && ranges.length !== domain.length))
    throw new InputError('its formulas do not match its inner model.');
  return { program, kind, inner: { ...model, kind: name, domain, scaling }, ranges };
}

/** scale(x) f(z(x)), where f is a model of one of `kinds`. */
export function transformedModel(kinds: readonly ModelKind[]): ModelKind {
  return {
    name: 'transformed',
    evaluator(model): Evaluator {
      const { program, kind, inner, ranges } = partsOf(model, kinds);
      const runner = new ProgramRunner(program);
      const f = kind.evaluator(inner);
      const size = inner.domain.length;
      const z = new Float64Array(size);
      const slopes = new Float64Array(size);

      /** Sets `z` and returns the scale, or NaN where a formula is undefined. */
      const moveTo = (x: Float64Array): number => {
        const results = runner.values(x);
        const isDefined = results.every(Number.isFinite);
        for (let i = 0; i < size; i++) z[i] = isDefined ? results[i] : 0;
        return isDefined ? results[size] : NaN;
      };
      const differentiate = (x: Float64Array, order: 1 | 2, out: Float64Array): void => {
        if (!Number.isFinite(moveTo(x))) return void out.fill(NaN);
        const jets = runner.jets(x, order);
        const scale = jets.pop()!;
        const curvatures = new Float64Array(order === 2 ? size * size : 0);
        f.gradient!(z, slopes);
        if (order === 2) f.hessian!(z, curvatures);
        const bare = chain(f.value(z), jets, slopes, (i, j) => curvatures[i * size + j]);
        const whole = chain(0, [scale, bare], [bare.value, scale.value], (i, j) => Number(i !== j));
        out.set(order === 1 ? whole.gradient : whole.hessian);
      };
      const whyOutside = (x: Float64Array): string | undefined => {
        if (Number.isNaN(moveTo(x))) return undefined;
        const at = ranges!.findIndex(({ min, max }, i) => z[i] < min || z[i] > max);
        if (at < 0) return undefined;
        const { name, min, max } = ranges![at];
        return `${name} is ${z[at]} here, outside the range [${min}, ${max}] that it has in the table.`;
      };
      const values = (columns: readonly Float64Array[], out: Float64Array): void => {
        const moved = inner.domain.map(() => new Float64Array(out.length));
        const scales = new Float64Array(out.length);
        const x = new Float64Array(columns.length);
        for (let row = 0; row < out.length; row++) {
          for (let i = 0; i < x.length; i++) x[i] = columns[i][row];
          scales[row] = moveTo(x);
          for (let i = 0; i < size; i++) moved[i][row] = z[i];
        }
        f.values!(moved, out);
        for (let row = 0; row < out.length; row++) out[row] *= scales[row];
      };
      return {
        whyOutside: ranges && whyOutside,
        value: (x) => moveTo(x) * f.value(z),
        values: f.values && values,
        gradient: f.gradient && ((x, out) => differentiate(x, 1, out)),
        hessian: f.hessian && ((x, out) => differentiate(x, 2, out)),
        standardDeviation: f.standardDeviation && ((x) => Math.abs(moveTo(x)) * f.standardDeviation!(z)),
      };
    },
  };
}
