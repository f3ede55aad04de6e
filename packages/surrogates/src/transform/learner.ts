import { InputError } from '@kolmo/kernel/errors';
import { quote } from '@kolmo/kernel/messages';
import { checkSettings } from '@kolmo/kernel/settings';
import { heldOutSettings } from '../designs.js';
import { byName, describePoint } from '../domain.js';
import { isSource, rowOf, type Sample } from '../labels.js';
import type { FitOptions, Learner, Trained } from '../learner.js';
import type { Design } from '../space-filling.js';
import { Surrogate } from '../surrogate.js';
import { axisAround, fitTable, hasPricer, type TableTraining } from '../table-fit.js';
import { DEFAULT_POINTS, reachingDesign } from './design.js';
import { programOf, transformedKind } from './formulas.js';
import type { Transform } from './model.js';
import { ProgramRunner, type Program } from './program.js';

export interface TransformOptions {
  /** A formula to divide the labels by, such as `strike` for a price that is homogeneous in spot and strike. */
  readonly scale?: string;
  /** Whether a fit on a table answers where a formula leaves the range that it has in the table. Default false. */
  readonly extrapolate?: boolean;
}

/**
 * Lets a learner see formulas of the inputs, such as `logMoneyness(strike, spot)` or `sqrt(maturity)`, in their place.
 * The surrogate still takes the inputs themselves, and its Greeks are in them.
 */
export function withInputs(
  learner: Learner,
  formulas: readonly string[] | Readonly<Record<string, string>>,
  settings: TransformOptions = {},
): Learner {
  checkSettings('withInputs', settings, ['scale', 'extrapolate']);
  const { extrapolate = false } = settings;
  if (typeof extrapolate !== 'boolean')
    throw new InputError(`extrapolate must be true or false, got ${quote(extrapolate)}.`, {
      field: 'extrapolate',
    });
  if (learner.design || learner.kind.name === 'transformed') {
    const cause = learner.design ? 'picks its own points' : 'has formulas already';
    throw new InputError(
      `This ${learner.kind.name} learner ${cause}, so it cannot take formulas for inputs.`,
    );
  }
  if (learner.kind.name === 'auto')
    throw new InputError(
      'auto warps the inputs itself, so it cannot take formulas for inputs. Name a learner.',
    );
  const named = typeof formulas === 'object' && formulas !== null ? Object.entries(formulas) : [];
  // In an object's order, which puts a name such as 1 first, as the inner learner will see them.
  const features = Object.entries(
    Object.fromEntries(named.map(([name, text]) => [Array.isArray(formulas) ? text : name, text] as const)),
  );
  const texts = [...features, ['scale', settings.scale ?? '1'] as const];
  if (features.length === 0 || texts.some(([, text]) => typeof text !== 'string'))
    throw new InputError(`Give one or more formulas as text, like ['log(spot)'], got ${quote(formulas)}.`);
  if (features.length < named.length) throw new InputError(`A formula appears twice in ${quote(formulas)}.`);

  const kind = transformedKind([learner.kind]);
  return {
    kind,
    async fit(data, options = {}) {
      // Before any label is spent.
      const program = data?.domain && programOf(texts, Object.keys(data.domain));
      const { seed } = heldOutSettings({ seed: options.seed });
      const given = (data as { design?: Partial<Design> } | undefined)?.design;
      const planned =
        program && isSource(data)
          ? { ...data, design: await reachingDesign(data.domain!, program, given ?? {}, seed) }
          : data;
      return fitTable(kind, planned, options, { points: DEFAULT_POINTS }, (training) =>
        train(learner, texts, training, options, !extrapolate && !hasPricer(data)),
      );
    },
  };
}

type Texts = readonly (readonly [field: string, text: string])[];

/** A column for each formula, the scale last. */
function featuresOf(
  texts: Texts,
  program: Program,
  names: readonly string[],
  inputs: Sample['inputs'],
): Float64Array[] {
  const runner = new ProgramRunner(program);
  const columns = names.map((name) => inputs[name]);
  const features = texts.map(() => new Float64Array(columns[0].length));
  const x = new Float64Array(columns.length);
  for (let row = 0; row < columns[0].length; row++) {
    for (let i = 0; i < x.length; i++) x[i] = columns[i][row];
    const results = runner.values(x);
    for (let i = 0; i < results.length; i++) {
      features[i][row] = results[i];
      if (Number.isFinite(results[i]) && (results[i] !== 0 || i < results.length - 1)) continue;
      const [field, text] = texts[i];
      throw new InputError(
        `The formula ${quote(text)} is ${results[i]} at ${describePoint(rowOf(inputs, row))}.`,
        { field },
      );
    }
  }
  return features;
}

async function train(
  learner: Learner,
  texts: Texts,
  { axes, inputs, values, standardErrors, dates, heldOutInputs }: TableTraining,
  options: FitOptions,
  isBounded: boolean,
): Promise<Trained> {
  const inputNames = axes.map(({ name }) => name);
  const program = programOf(texts, inputNames);
  const features = featuresOf(texts, program, inputNames, inputs);
  const scales = features.pop()!;
  const names = features.map((_, i) => texts[i][0]);
  const heldOut = isBounded && heldOutInputs ? [featuresOf(texts, program, inputNames, heldOutInputs)] : [];
  const seen = [features, ...heldOut].map((columns) => ({ inputs: byName(names, (i) => columns[i]) }));
  const ranges = isBounded ? names.map((name) => axisAround(name, seen)) : undefined;
  const fitted = await learner.fit(
    {
      inputs: seen[0].inputs,
      values: values.map((value, row) => value / scales[row]),
      standardErrors: standardErrors?.map((error, row) => error / Math.abs(scales[row])),
      dates,
    },
    { ...options, heldOutShare: 0 },
  );
  const { kind, domain, scaling, tensors, diagnostics } = Surrogate.partsOf(fitted).model;
  return {
    tensors,
    scaling: { ...program, inner: { kind, domain, scaling }, ranges } satisfies Transform,
    diagnostics,
  };
}
