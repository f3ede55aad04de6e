// Itkin's inverse network (2019): a second surrogate, from the volatilities on a grid to the parameters, trained on
// the answers of a forward one.
import { InputError, refuse } from '@kolmo/kernel/errors';
import { validate } from '@kolmo/market';
import { sobolPoints } from '@kolmo/math';
import { seededUniform } from '@kolmo/math/seeded';
import { fitOutputs, neuralNetwork } from '@kolmo/surrogates';
import type { FitOptions, Learner, MultiPredictor, MultiSurrogate } from '@kolmo/surrogates';
import * as z from 'zod';
import type { OptionModel, Smiles } from '../model.js';
import { slicesOf } from '../models/smiles.js';
import { Stencils } from '../models/stencils.js';
import { checkFixedShape } from '../request.js';
import { type Limits, ParameterSpace } from '../space.js';
import { type Grid, gridSchema, nodesOf } from './grid.js';
import { limitFields } from './learn.js';
import { SAVED_VERSION } from './model.js';
import { optionModel, volatilitiesBy } from './true-model.js';

export interface InverseRequest extends Limits {
  /** A learned pricer, or any other model that is quick to price. */
  readonly model: string | OptionModel;
  readonly grid: Grid;
  /** Sets of parameters. Default 4,096. */
  readonly samples?: number | undefined;
  /** Each volatility is moved by up to this share, since no market is exactly of the model. Default 0.01. */
  readonly noise?: number | undefined;
  /** Fitted once for each parameter. By default a small network. */
  readonly learner?: Learner | undefined;
}

const requestSchema = z.strictObject({
  ...limitFields,
  grid: gridSchema,
  samples: z
    .int()
    .min(16)
    .max(2 ** 20)
    .optional(),
  noise: z.number().min(0).max(0.5).optional(),
});

const savedSchema = z.object({
  pricerInverse: z.object({ version: z.literal(SAVED_VERSION), grid: gridSchema }),
});

/** Its inputs are the volatilities at the nodes of the grid, and its outputs the free parameters. */
export async function invertPricer(
  request: InverseRequest,
  options: Omit<FitOptions, 'details'> = {},
): Promise<MultiSurrogate> {
  validate(requestSchema, request);
  const { grid, samples = 4096, noise = 0.01 } = request;
  const { learner = neuralNetwork({ hidden: [24, 24], method: 'adam', steps: 4000 }) } = request;
  const { device, threads, executor, signal, seed = 1 } = options;
  const model = optionModel(request.model);
  checkFixedShape(model);
  const space = new ParameterSpace(model, request);
  const { names, free } = space;
  if (free.length === 0) refuse('fixed', 'leaves no parameter to learn');
  const nodes = nodesOf(grid);
  const expiry = Float64Array.from(nodes, (node) => node.expiry);
  const logStrike = Float64Array.from(nodes, (node) => node.logStrike);
  const price = volatilitiesBy(model, { expiry, logStrike }, { device, threads, executor, signal, seed });

  const [draws, uniform] = [
    await sobolPoints({ count: samples, dimension: free.length, seed }),
    seededUniform(seed),
  ];
  const [inputs, outputs] = [nodes.length, free.length].map((length) =>
    Array.from({ length }, () => new Float64Array(samples)),
  );
  for (let row = 0; row < samples; row++) {
    const x = space.fromUnit(draws.subarray(row * free.length));
    free.forEach((j, k) => (outputs[k][row] = x[j]));
    (await price(x)).forEach(
      (level, node) => (inputs[node][row] = level * (1 + noise * (2 * uniform() - 1))),
    );
  }
  const table = {
    inputs: Object.fromEntries(inputs.map((values, node) => [`volatility${node + 1}`, values])),
    outputs: Object.fromEntries(free.map((j, k) => [names[j], outputs[k]])),
  };
  return fitOutputs(learner, table, {
    ...options,
    details: { pricerInverse: { version: SAVED_VERSION, grid } },
  });
}

/** Linear between rising `nodes`. There is none beyond them. */
function between(nodes: readonly number[], values: readonly number[], x: number): number | undefined {
  if (!(x >= nodes[0] - 1e-9 && x <= nodes.at(-1)! + 1e-9)) return undefined;
  const stencil = new Stencils(1);
  stencil.place(0, nodes, x, 0, 2);
  return stencil.valueAt(0, values);
}

/** The market's volatilities at the nodes, from the expiries whose quotes span each node's strike. */
function onGrid(smiles: Smiles, grid: Grid): number[] {
  const slices = slicesOf(smiles).map(({ expiry, quotes }) => {
    const points = [
      ...new Map(quotes.map((i) => [smiles.logStrike[i] / Math.sqrt(expiry), smiles.volatility[i]])),
    ];
    points.sort(([a], [b]) => a - b);
    return { expiry, strikes: points.map(([k]) => k), levels: points.map(([, level]) => level) };
  });
  return grid.expiries.flatMap((time) =>
    grid.scaledStrikes.map((strike) => {
      const known = slices.flatMap(({ expiry, strikes, levels }) => {
        const level = between(strikes, levels, strike);
        return level === undefined ? [] : { expiry, level };
      });
      const level = between(
        known.map((at) => at.expiry),
        known.map((at) => at.level),
        time,
      );
      if (level !== undefined) return level;
      const message = `The quotes do not surround the inverse's node at expiry ${time} and scaled strike ${strike}.`;
      throw new InputError(message, { field: 'quotes' });
    }),
  );
}

/** The inverse's answer for a problem's quotes, within the problem's bounds. It refuses a market outside its domain. */
export function guessParameters(
  inverse: MultiPredictor,
  { instruments, space }: { readonly instruments: Smiles; readonly space: ParameterSpace },
): Record<string, number> {
  const { grid } = validate(savedSchema, inverse.details, 'inverse.details').pricerInverse;
  const guess = inverse.predict(onGrid(instruments, grid));
  space.checkNames('inverse', guess);
  const open = space.free.map((j) => space.names[j]).find((name) => !(name in guess));
  if (open) refuse('fixed', `must hold ${open}, as it did when the inverse was trained`);
  return space.named(space.within({ ...space.named(space.lower), ...guess }));
}
