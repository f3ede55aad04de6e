// Simulated labels, and the small pilot run that settles their time steps, units and precision.
import { add, broadcast, defineKernel, discontinuities, div, estimateWork, gradient } from '@kolmo/kernel';
import { loop, mul } from '@kolmo/kernel';
import { parameter, randomStream, run, seedParameters, square, sub, toExpr } from '@kolmo/kernel';
import type { Call, Expr, RunOptions, Value } from '@kolmo/kernel';
import { deviationOf, mean } from '@kolmo/math';
import { drawUnit, STREAMS } from '../sampling.js';
import { refuseNotFinite } from '../task.js';
import type { Equation, Scheme } from './equation.js';

export interface LabelSettings {
  readonly tolerance: number;
  readonly timeSteps?: number | undefined;
  readonly antithetic?: boolean | undefined;
  readonly extrapolate?: boolean | undefined;
  readonly derivatives?: boolean | undefined;
}

export interface Labeller {
  readonly equation: Equation;
  readonly scheme: Scheme;
  readonly derivatives: boolean;
  /** Labels are payoffs less `level`, over `spread`. */
  readonly level: number;
  readonly spread: number;
  /** The root mean square of the labels' derivative by each unit coordinate, or 1 without derivatives. */
  readonly steepness: Float64Array;
  /** The operations in one draw, and the paths in it. */
  readonly work: number;
  readonly paths: number;
  readonly seed: number;
  readonly parameters: NonNullable<Call['parameters']>;
  readonly options: RunOptions;
  readonly warnings: readonly string[];
}

const PILOT_ROWS = 4096;
const [FIRST_STEPS, MOST_STEPS] = [8, 1024];
/** Extrapolation may correct the mean by this many tolerances. Where paths touch a root's zero, much of that remains. */
const LARGEST_CORRECTION = 2;
/** Float32 serves if it changes payoffs by less than this share of their deviation. */
const LARGEST_ROUNDING = 1e-4;

export const standardised = (payoff: Expr): Expr =>
  div(sub(payoff, parameter('labels.level')), parameter('labels.spread'));

/** The mean of `draws` labels at a point, and of their derivatives if those are unbiased and wanted. */
export function labelAt(
  { equation, scheme, derivatives }: Pick<Labeller, 'equation' | 'scheme' | 'derivatives'>,
  unit: Expr,
  draws: number,
): { value: Expr; slopes: Expr } {
  const zero = { value: toExpr(0), slopes: broadcast(0, unit.length) };
  const added = (total: typeof zero, substream: Value): typeof zero => {
    const stream = randomStream({ stream: STREAMS.paths, substream });
    const label = mul(1 / draws, standardised(equation.draw(unit, stream, scheme).payoff));
    if (!derivatives) return { ...total, value: add(total.value, label) };
    const found = gradient(label, unit);
    return { value: add(total.value, found.value), slopes: add(total.slopes, found.gradient) };
  };
  return draws === 1 ? added(zero, 0) : loop({ count: draws, state: zero, step: added });
}

export async function labellerOf(
  equation: Equation,
  settings: LabelSettings,
  seed: number,
  options: RunOptions,
): Promise<Labeller> {
  const { tolerance, antithetic = true, extrapolate = !equation.isExact } = settings;
  const unit = drawUnit(equation.box.size);
  const stream = randomStream({ stream: STREAMS.paths });
  const pilot = { rows: PILOT_ROWS, parameters: { ...equation.values, ...seedParameters(seed) } };
  const warnings: string[] = [];

  for (let timeSteps = settings.timeSteps ?? (equation.isExact ? 1 : FIRST_STEPS); ; timeSteps *= 2) {
    const scheme = { timeSteps, antithetic, extrapolate };
    const drawn = equation.draw(unit, stream, scheme);
    const kernel = defineKernel({ outputs: drawn });
    const { payoff, correction } = (await run(kernel, pilot, { ...options, precision: 'float64' })).outputs;
    const [level, deviation] = [mean(payoff), deviationOf(payoff)];
    const size = mean(payoff.map(Math.abs));
    const isFine =
      Math.abs(mean(correction)) <=
        Math.min(LARGEST_CORRECTION * tolerance, 0.01) * size +
          deviationOf(correction) / Math.sqrt(PILOT_ROWS) && deviationOf(correction) <= deviation / 2;
    const canRefine = settings.timeSteps === undefined && !equation.isExact && timeSteps < MOST_STEPS;
    if (canRefine && !isFine) continue;
    if (!Number.isFinite(deviation)) refuseNotFinite('payoffs');
    if (size === 0)
      warnings.push(
        'Every payoff of the pilot run was 0. A payoff on rare paths alone may be missed or poorly fitted.',
      );

    const spread = Math.max(deviation, 1e-12 * size) || 1;
    const rounded = (await run(kernel, pilot, { ...options, precision: 'float32' })).outputs.payoff;
    const rounding = mean(rounded.map((value, row) => Math.abs(value - payoff[row])));
    const precision = options.precision ?? (rounding <= LARGEST_ROUNDING * spread ? 'float32' : 'float64');
    const parameters = { ...pilot.parameters, 'labels.level': level, 'labels.spread': spread };

    const jumps = discontinuities(drawn.payoff, unit).length > 0;
    if (jumps && settings.derivatives !== false)
      warnings.push(
        'The formulas may jump, which biases derivatives along paths, so values alone were used.',
      );
    let steepness: Float64Array | undefined;
    if (!jumps && settings.derivatives !== false) {
      const squares = square(labelAt({ equation, scheme, derivatives: true }, unit, 1).slopes);
      const { sums } = await run(defineKernel({ sums: { squares } }), { ...pilot, parameters }, options);
      if (sums.squares.every(Number.isFinite))
        steepness = sums.squares.map((sum) => Math.sqrt(sum / PILOT_ROWS));
      else warnings.push('Some derivatives along paths are not finite, so values alone were used.');
    }
    return {
      equation,
      scheme,
      derivatives: steepness !== undefined,
      level,
      spread,
      steepness: steepness ?? new Float64Array(unit.length).fill(1),
      work: estimateWork(kernel, pilot) / PILOT_ROWS,
      paths: antithetic ? 2 : 1,
      seed,
      parameters,
      options: { ...options, precision },
      warnings,
    };
  }
}
