import { validate } from '@kolmo/market';
import { mean } from '@kolmo/math';
import { DEFAULT_SEED, runFields, runOptionsOf } from '@kolmo/sde/engine';
import * as z from 'zod';
import { sizesOf } from '../accuracy.js';
import { powerOfTwo } from '../sampling.js';
import { Examination, WARNING_FACTOR } from '../examination.js';
import { requestFields, type PdeResult, type Request, type Stage } from '../task.js';
import { simulateCheck } from './check.js';
import { equationOf, kolmogorovFields, type Kolmogorov, type Scheme } from './equation.js';
import { labellerOf } from './labels.js';
import { fitterOf, methodSchema, PAPER_LABELS, type KolmogorovMethod } from './methods.js';
import type { Trial } from './trial.js';

export interface KolmogorovRequest extends Kolmogorov, Request {
  /** Default `{ type: 'auto' }`. */
  readonly method?: KolmogorovMethod | undefined;
}

/** `method` says how the labels were drawn. */
export type KolmogorovResult = PdeResult<Scheme & { type: KolmogorovMethod['type']; derivatives: boolean }>;

const requestSchema = z.strictObject({
  ...kolmogorovFields,
  ...requestFields,
  ...runFields,
  method: methodSchema.optional(),
});
export const kolmogorovSchema: z.ZodType = requestSchema;

const TOLERANCE = 1e-3;
/** The check aims for noise of this share of the tolerance, within so many operations. */
const [NOISE_SHARE, CHECK_BUDGET] = [0.15, 6e11];
/** The share of progress that the check stands for. */
const CHECK_SHARE = 0.2;

/** Learns the solution of a linear Kolmogorov equation on a whole box, and measures its error. */
export async function solveKolmogorov(request: KolmogorovRequest): Promise<KolmogorovResult> {
  const checked = validate(requestSchema, request);
  const given = z.object(kolmogorovFields).parse(checked);
  const { seed = DEFAULT_SEED, method = { type: 'auto' } } = checked;
  const { tolerance = TOLERANCE } = method;
  const { onProgress, ...options } = runOptionsOf(request);
  const equation = equationOf(given);
  const fitter = fitterOf(method);
  const { box, forward } = equation;
  const points = equation.isExact ? powerOfTwo(4096 / box.size, 64, 256) : 64;
  const examination = new Examination(given, box, forward, { ...request, seed }, points);

  const settings = method.type === 'paper' ? { ...PAPER_LABELS, ...method } : method;
  const labeller = await labellerOf(equation, { ...settings, tolerance }, seed, options);
  const effort = {
    noise: NOISE_SHARE * tolerance,
    budget: CHECK_BUDGET * Math.max(TOLERANCE / tolerance, 1) ** 0.5,
  };
  const { runtime, ...reference } = await simulateCheck(labeller, examination, effort);

  const convergence: Stage[] = [];
  let [samples, progress, from, lastShare] = [0, CHECK_SHARE, CHECK_SHARE, 0];
  const trial: Trial = {
    tolerance,
    size: mean(sizesOf(reference.values)),
    advance(paths, share) {
      samples += paths;
      // The number of stages is not known ahead, so each takes half of what is left.
      if (share < lastShare) from = progress;
      [progress, lastShare] = [from + (share * (1 - from)) / 2, share];
      onProgress?.(progress);
    },
    record(name, approximation) {
      const accuracy = examination.judge(approximation, reference);
      if (samples > (convergence.at(-1)?.samples ?? 0)) convergence.push({ name, samples, ...accuracy });
      return accuracy;
    },
    atLandmarks: (approximation) =>
      examination.misses(approximation, reference).landmarks / (WARNING_FACTOR * tolerance),
  };
  const { name, approximation } = await fitter(labeller, trial);
  onProgress?.(1);
  return examination.resultOf({
    approximation,
    reference: { ...reference, against: 'simulation' },
    tolerance,
    method: { type: method.type, ...labeller.scheme, derivatives: labeller.derivatives },
    chosen: name,
    convergence,
    warnings: labeller.warnings,
    runtime,
  });
}
