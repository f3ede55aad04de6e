// What a fit reports.
import type { Runtime } from '@kolmo/kernel';
import type { Checked } from './check.js';
import { identify } from './identification.js';
import { fillJacobian, Misses, type Loss, type Robust } from './loss.js';
import type { ModelOf } from './model.js';
import type { LeftOutQuote } from './quotes/chain.js';
import type { FittedQuote } from './quotes/options.js';
import type { Fitted, QuoteSet } from './quotes/quote-set.js';
import type { PerParameter } from './space.js';
import { BUMP, residualShocks, sensitivities, standardErrors } from './uncertainty.js';

export interface Calibration<
  Name extends string = string,
  Model = unknown,
  Quote extends Fitted = FittedQuote,
> {
  /** Ready to price with. */
  readonly model: Model;
  readonly parameters: Readonly<Record<Name, number>>;
  /** If the misses were independent noise, plus a simulation's. A parameter fixed or on a bound has none. */
  readonly standardErrors: PerParameter<Name>;
  /** Where asked for: the derivative of each of those parameters in the volatility of each of `quotes`. */
  readonly sensitivities?: PerParameter<Name, readonly number[]>;
  /** The root mean square of the residuals, unweighted, as a decimal, whatever the loss. */
  readonly rmseVol: number;
  /** Their mean absolute size. */
  readonly meanErrorVol: number;
  readonly quotesUsed: number;
  readonly quotes: readonly Quote[];
  /** Every quote that the fit left out, by line. For a list, `line` is the place in it, from 1. */
  readonly rejected: readonly LeftOutQuote[];
  readonly converged: boolean;
  readonly atBound: PerParameter<Name, 'lower' | 'upper'>;
  /** Parameters that the quotes do not determine. */
  readonly unidentified: readonly Name[];
  /** A sentence for each thing that needs attention. Show them to the user. */
  readonly notes: readonly string[];
  /** For a model with a `check`: the largest share by which the search's pricer is off in volatility. */
  readonly pricerError?: number | undefined;
  readonly loss: Loss;
  /** The minimised sum of weighted squares, in the unit of the loss, with those of any prior. */
  readonly sumOfSquares: number;
  readonly evaluations: number;
  readonly runtime: Runtime;
}

export interface Subject {
  readonly model: ModelOf<unknown>;
  readonly quotes: QuoteSet;
  readonly loss: Loss;
  readonly robust: Robust | undefined;
}

function byName<Each>(
  names: readonly string[],
  positions: readonly number[],
  values: readonly Each[],
): Record<string, Each> {
  const named: Record<string, Each> = {};
  values.forEach((value, k) => (named[names[positions[k]]] = value));
  return named;
}

function errorsOf(quotes: readonly Fitted[]): [rmse: number, mean: number] {
  let [squares, sizes] = [0, 0];
  for (let i = 0; i < quotes.length; i++) {
    const { residual } = quotes[i];
    squares += residual * residual;
    sizes += Math.abs(residual);
  }
  return [Math.sqrt(squares / quotes.length), sizes / quotes.length];
}

async function quoteSensitivities(
  { quotes, loss, robust }: Subject,
  { found, objective }: Checked,
  inside: readonly number[],
): Promise<Record<string, number[]>> {
  const bumped = await Promise.all(
    [1 - BUMP, 1 + BUMP].map((factor) =>
      Misses.of({ ...quotes, volatility: quotes.volatility.map((level) => factor * level) }, loss, robust),
    ),
  );
  const rows = await sensitivities(objective, found.x, inside, quotes.volatility, bumped);
  return byName(
    objective.parts.space.names,
    inside,
    rows.map((row) => Array.from(row)),
  );
}

export async function resultOf(
  subject: Subject,
  checked: Checked,
  evaluations: number,
  wantsSensitivities: boolean,
): Promise<Calibration<string, unknown, Fitted>> {
  const { model, quotes: set, loss } = subject;
  const { objective, pricerError, noise } = checked;
  const { x, converged, sumOfSquares } = checked.found;
  const { space, unit, quoteCount } = objective.parts;
  const { names, free } = space;

  const priced = await objective.price(x, true);
  // A pricer of volatilities still converts, which says what device is in use.
  const { outputs, runtime } = await set.converter(unit === 'value' ? 'volatility' : 'value', priced.values);
  const quotes = set.fitted(unit === 'value' ? outputs.result : priced.values);
  const slopes = priced.slopes!.slice();
  if (unit === 'value') fillJacobian(slopes, outputs.slope, slopes, quoteCount);
  const identified = identify(
    free.map((j) => ({
      name: names[j],
      value: x[j],
      range: model.parameters[names[j]],
      slopes: slopes.subarray(j * quoteCount, (j + 1) * quoteCount),
    })),
    () => new Set(set.expiry).size,
    set.resolution,
  );

  const inside = free.filter((j) => x[j] > space.lower[j] && x[j] < space.upper[j]);
  const bounded = free.filter((j) => !inside.includes(j));
  const sides = bounded.map((j) => (x[j] > space.lower[j] ? 'upper' : 'lower'));
  const parameters = space.named(x);
  const shocks = noise
    ? await residualShocks(objective, x, noise, unit === 'value' ? outputs.slope : undefined)
    : [];
  const [rmseVol, meanErrorVol] = errorsOf(quotes);
  const notes = [
    ...(converged
      ? []
      : [
          `The fit did not converge in ${evaluations} evaluations. Try another start, fix a parameter or raise maxEvaluations.`,
        ]),
    ...(Number.isNaN(rmseVol)
      ? ['The model gives some quotes a price that no lognormal volatility reaches.']
      : []),
    ...bounded.map((j, k) => `${names[j]} ended on its ${sides[k]} bound, ${x[j]}.`),
    ...identified.notes,
    ...(model.review?.(parameters, set.instruments) ?? []),
    ...set.notes,
  ];
  return {
    model: model.build ? model.build(parameters, 'parameters') : parameters,
    parameters,
    standardErrors: byName(names, inside, await standardErrors(objective, x, inside, shocks)),
    ...(wantsSensitivities && { sensitivities: await quoteSensitivities(subject, checked, inside) }),
    rmseVol,
    meanErrorVol,
    quotesUsed: quoteCount,
    quotes,
    rejected: set.rejected,
    converged,
    atBound: byName(names, bounded, sides),
    unidentified: identified.unidentified,
    notes,
    pricerError,
    loss,
    sumOfSquares,
    evaluations,
    runtime: priced.runtime ?? runtime,
  };
}
