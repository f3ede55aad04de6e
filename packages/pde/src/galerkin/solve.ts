import { chooseDevice, estimateWork, type RunOptions } from '@kolmo/kernel';
import { refuse } from '@kolmo/kernel/errors';
import { validate } from '@kolmo/market';
import { NotFiniteError, cosine, layoutOf, mlp, train, trainGaussNewton } from '@kolmo/nn';
import { DEFAULT_SEED, runFields, runOptionsOf } from '@kolmo/sde/engine';
import * as z from 'zod';
import type { Reference } from '../accuracy.js';
import { roundSeed } from '../sampling.js';
import { networkFields, toleranceField } from '../settings.js';
import { Examination } from '../examination.js';
import {
  refuseNotFinite,
  requestFields,
  type Outcome,
  type PdeResult,
  type Request,
  type Stage,
} from '../task.js';
import { CHECK_PATHS, residualCheck } from './check.js';
import { equationOf, galerkinFields, MOST_EXACT_DIMENSIONS, type Galerkin } from './equation.js';
import { objectiveOf, residualsOf } from './losses.js';
import { approximator, inputCount, isStochastic, unitParameters, type Fit } from './model.js';
import { unitsOf } from './sites.js';

const methodSchema = z.strictObject({
  type: z.enum(['gauss-newton', 'adam']).optional(),
  tolerance: toleranceField,
  rounds: z.int().min(1).max(100).optional(),
  ...networkFields,
});
export type GalerkinMethod = z.infer<typeof methodSchema>;

export interface GalerkinRequest extends Galerkin, Request {
  readonly method?: GalerkinMethod | undefined;
}

export type GalerkinResult = PdeResult<{ type: 'gauss-newton' | 'adam'; hidden: readonly number[] }>;

const requestSchema = z.strictObject({
  ...galerkinFields,
  ...requestFields,
  ...runFields,
  method: methodSchema.optional(),
});
export const galerkinSchema: z.ZodType = requestSchema;

type Round = Pick<Outcome<unknown>, 'chosen' | 'approximation' | 'runtime'> & {
  miss: number;
  reference: Reference;
};

const TOLERANCE = 5e-3;
/** Training ends when two rounds leave more than this share of the error. */
const STALLED = 0.9;
const CHECKED_POINTS = 32;
/** A round of Gauss-Newton takes so many steps on one set of sites, with so many sites for each weight. */
const [ITERATIONS, SITES_PER_WEIGHT] = [20, 16];
const MOST_WEIGHTS = 2000;
/** A round's kernels take as long to build for a faster device as this many usual ones. */
const BUILDS = 10;

/** Solves a nonlinear, Hamilton-Jacobi-Bellman or free-boundary equation on a box, and estimates its error. */
export async function solveGalerkin(request: GalerkinRequest): Promise<GalerkinResult> {
  const checked = validate(requestSchema, request);
  const given = z.object(galerkinFields).parse(checked);
  const { seed = DEFAULT_SEED, method = {} } = checked;
  const { onProgress, precision, ...options } = runOptionsOf(request);
  const equation = equationOf(given);
  const examination = new Examination(
    given,
    equation.box,
    equation.forward,
    { ...request, seed },
    CHECKED_POINTS,
  );

  const inputs = inputCount(equation);
  const isLarge = isStochastic(equation) || method.type === 'adam' || inputs > 32;
  const { hidden = isLarge ? [48, 48, 48] : inputs > 2 ? [16, 16, 12] : [12, 12, 10], activation = 'silu' } =
    method;
  const parts = { u: mlp({ inputs, hidden, activation, outputGain: 0.1 }) };
  const weightCount = layoutOf(parts).size;
  const canSolve = !isStochastic(equation) && weightCount <= MOST_WEIGHTS;
  const {
    type = canSolve ? 'gauss-newton' : 'adam',
    tolerance = TOLERANCE,
    batch = 256,
    rate = 0.01,
  } = method;
  if (type === 'gauss-newton' && !canSolve)
    refuse(
      'method.type',
      `"gauss-newton" takes up to ${MOST_EXACT_DIMENSIONS} dimensions and ${MOST_WEIGHTS} weights. Use "adam"`,
    );
  const { rounds = type === 'adam' ? 3 : 8, steps = type === 'adam' ? 2000 : 1000 } = method;

  const units = await unitsOf(equation, seed, options);
  const parameters = { ...equation.values, ...unitParameters(units) };
  const objective = objectiveOf(equation, parts);
  const residuals = type === 'gauss-newton' ? residualsOf(equation, parts) : undefined;
  const check = residualCheck(equation, parts, examination);
  const approximate = approximator(equation, parts);

  const rows = SITES_PER_WEIGHT * weightCount;
  const doublings = (round: number): number => 2 ** Math.min(round, 3);
  const workIn = (round: number): number =>
    residuals && round > 0
      ? ITERATIONS * rows * weightCount ** 2
      : estimateWork(objective.stepKernel, { rows: steps * doublings(round) * batch, parameters });

  const trainRound = async (
    round: number,
    running: RunOptions,
    start?: Float64Array,
  ): Promise<{ weights: Float64Array; sites: number }> => {
    const progress = (done: { step: number; steps: number }): void =>
      onProgress?.((round + done.step / done.steps) / rounds);
    const common = { ...running, parameters, start, seed: roundSeed(seed, round), onProgress: progress };
    if (residuals && round > 0) {
      const settings = { rows, iterations: ITERATIONS, validation: { rows } };
      return { ...(await trainGaussNewton(residuals, { ...common, ...settings })), sites: rows };
    }
    const schedule = { steps: steps * doublings(round), rate: cosine(rate / doublings(round)) };
    return {
      ...(await train(objective, { ...common, ...schedule, batch, precision, clip: 10 })),
      sites: schedule.steps * batch,
    };
  };

  const convergence: Stage[] = [];
  const fits: Round[] = [];
  for (let round = 0, work = 0, weights: Float64Array | undefined; round < rounds; round++) {
    // Any round may be the last, so the device is chosen by the work up to its end.
    work += workIn(round);
    const running = { ...options, device: chooseDevice(options, work / BUILDS) };
    const trained = await trainRound(round, running, weights).catch((error: unknown) => {
      if (error instanceof NotFiniteError) refuseNotFinite('residuals');
      throw error;
    });
    weights = trained.weights;
    const fit: Fit = { ...units, parts, weights };
    const [approximation, { runtime, ...reference }] = [approximate(fit), await check(fit, running)];
    const samples = (convergence.at(-1)?.samples ?? 0) + trained.sites;
    const stage = {
      name: round > 0 ? type : 'adam',
      samples,
      ...examination.judge(approximation, reference),
    };
    convergence.push(stage);
    const miss = Math.max(stage.relativeL2, examination.misses(approximation, reference).reported);
    fits.push({ miss, chosen: stage.name, approximation, reference, runtime });
    const isStalled = round > 2 && miss > STALLED * fits[round - 2].miss;
    if (miss <= tolerance / 2 || (isStalled && method.rounds === undefined)) break;
  }
  const { miss: _, reference, ...best } = fits.reduce((a, b) => (b.miss < a.miss ? b : a));
  onProgress?.(1);
  return examination.resultOf({
    ...best,
    reference: { ...reference, against: 'residual', paths: CHECK_PATHS },
    tolerance,
    method: { type, hidden },
    convergence,
    warnings: [],
  });
}
