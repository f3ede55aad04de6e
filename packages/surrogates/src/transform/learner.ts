import { decodeModel } from '@kolmo/io/model-file';
import { InputError } from '@kolmo/kernel/errors';
import { quote } from '@kolmo/kernel/messages';
import { byName, describePoint } from '../domain.js';
import { rowOf } from '../labels.js';
import type { FitOptions, Learner, Trained } from '../learner.js';
import type { FittedModel } from '../model.js';
import { checkSettings } from '../settings.js';
import { fitTable, type TableTraining } from '../table-fit.js';
import { programOf, transformedKind } from './formulas.js';
import type { Transform } from './model.js';
import { ProgramRunner } from './program.js';

export interface TransformOptions {
  /** A formula to divide the labels by, such as `strike` for a price that is homogeneous in spot and strike. */
  readonly scale?: string;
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
  checkSettings('withInputs', settings, ['scale']);
  if (learner.design || learner.kind.name === 'transformed') {
    const cause = learner.design ? 'picks its own points' : 'has formulas already';
    throw new InputError(
      `This ${learner.kind.name} learner ${cause}, so it cannot take formulas for inputs.`,
    );
  }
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
      if (data?.domain) programOf(texts, Object.keys(data.domain));
      // Formulas reach their extremes at the edges, where an even design has few points.
      return fitTable(kind, data, options, { points: 1024, density: 'edges' }, (training) =>
        train(learner, texts, training, options),
      );
    },
  };
}

async function train(
  learner: Learner,
  texts: readonly (readonly [string, string])[],
  { axes, inputs, columns, values, standardErrors, dates }: TableTraining,
  options: FitOptions,
): Promise<Trained> {
  const program = programOf(
    texts,
    axes.map(({ name }) => name),
  );
  const runner = new ProgramRunner(program);
  const features = texts.map(() => new Float64Array(values.length));
  const x = new Float64Array(axes.length);
  for (let row = 0; row < values.length; row++) {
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
  const scales = features.pop()!;
  const names = features.map((_, i) => texts[i][0]);
  const fitted = await learner.fit(
    {
      inputs: byName(names, (i) => features[i]),
      values: values.map((value, row) => value / scales[row]),
      standardErrors: standardErrors?.map((error, row) => error / Math.abs(scales[row])),
      dates,
    },
    { ...options, heldOutShare: 0 },
  );
  const { kind, domain, scaling, tensors, diagnostics } = decodeModel(fitted.toBytes()) as FittedModel;
  return {
    tensors,
    scaling: { ...program, inner: { kind, domain, scaling } } satisfies Transform,
    diagnostics,
  };
}
