import type { Runtime } from '@kolmo/kernel';
import { identify } from './identification.js';
import { fillJacobian, modelVolatilities, residualsFor, type Loss } from './loss.js';
import type { CalibrationModel, Smiles } from './model.js';
import type { calibrationModels } from './models/index.js';
import type { LeftOutQuote } from './quotes.js';
import { checkedModel, requestedQuotes, type CalibrationRequest } from './request.js';
import { named, searchBox } from './search-box.js';
import { search, type Search } from './search.js';
import type { UsedQuote } from './selection.js';

export interface FittedQuote extends UsedQuote {
  readonly modelVolatility: number;
  /** The model's volatility minus the market's. */
  readonly residual: number;
}

export interface Calibration<Name extends string = string, Model = unknown> {
  /** Ready to price with. */
  readonly model: Model;
  readonly parameters: Readonly<Record<Name, number>>;
  /** The root mean square of the residuals, unweighted, as a decimal, whatever the loss. */
  readonly rmseVol: number;
  readonly quotesUsed: number;
  readonly quotes: readonly FittedQuote[];
  /** Every quote that the fit left out, by line. For a list, `line` is the place in it, from 1. */
  readonly rejected: readonly LeftOutQuote[];
  readonly converged: boolean;
  readonly atBound: Readonly<Partial<Record<Name, 'lower' | 'upper'>>>;
  /** Parameters that the quotes do not determine. */
  readonly unidentified: readonly Name[];
  /** A sentence for each of the last three that needs attention. Show them to the user. */
  readonly notes: readonly string[];
  readonly loss: Loss;
  /** The minimised sum of weighted squares, in the unit of the loss. */
  readonly sumOfSquares: number;
  readonly evaluations: number;
  readonly runtime: Runtime;
}

type BuiltIn = typeof calibrationModels;
type Resolved<Given> = Given extends keyof BuiltIn
  ? BuiltIn[Given]
  : Given extends CalibrationModel
    ? Given
    : never;
type NameOf<Given> = keyof Resolved<Given>['parameters'] & string;

function smilesOf(quotes: readonly UsedQuote[]): Smiles {
  const [expiry, logStrike, volatility] = [0, 1, 2].map(() => new Float64Array(quotes.length));
  quotes.forEach((quote, i) => {
    expiry[i] = quote.expiry;
    logStrike[i] = Math.log(quote.strike / quote.forward);
    volatility[i] = quote.volatility;
  });
  return { expiry, logStrike, volatility };
}

function fitNotes(fit: Search, names: readonly string[]): string[] {
  const notes = names.flatMap((name, j) =>
    fit.atBound[j] ? [`${name} ended on its ${fit.atBound[j]} bound, ${fit.x[j]}.`] : [],
  );
  if (fit.converged) return notes;
  const advice =
    fit.reason === 'evaluations' ? 'Raise maxEvaluations, or fix a parameter.' : 'Try another start.';
  return [`The fit did not converge in ${fit.evaluations} evaluations. ${advice}`, ...notes];
}

/** Fits a model to European option quotes by bounded Levenberg-Marquardt with exact derivatives. */
export async function calibrate<const Given extends keyof BuiltIn | CalibrationModel>(
  request: CalibrationRequest<NameOf<Given>> & { readonly model: Given },
): Promise<Calibration<NameOf<Given>, ReturnType<Resolved<Given>['build']>>>;
export async function calibrate(
  request: CalibrationRequest & { readonly model: unknown },
): Promise<Calibration> {
  const model = checkedModel(request);
  const {
    device,
    threads,
    executor,
    signal,
    onProgress,
    loss = 'volatility',
    maxEvaluations = 500,
  } = request;
  const options = { device, threads, executor, signal };
  const { used, rejected } = await requestedQuotes(request, options);
  const smiles = smilesOf(used);
  const box = searchBox(model, request, smiles);
  const price = model.pricer(smiles, options);
  const fill = await residualsFor(loss, used, smiles, options);

  const fit = await search(box, used.length, price, fill, { maxEvaluations, signal, onProgress });
  const { priced } = fit;
  const { volatility, perValue } = await modelVolatilities(smiles, priced.values, options);
  const quotes = used.map((quote, i) =>
    Object.assign(quote, { modelVolatility: volatility[i], residual: volatility[i] - quote.volatility }),
  );
  const names = Object.keys(model.parameters);
  const slopes = new Float64Array(priced.slopes.length);
  fillJacobian(priced.slopes, perValue, slopes);
  const free = names.flatMap((name, j) => {
    const own = slopes.subarray(j * used.length, (j + 1) * used.length);
    return box.lower[j] < box.upper[j]
      ? [{ ...model.parameters[name], name, value: fit.x[j], slopes: own }]
      : [];
  });
  const { unidentified, notes } = identify(free, new Set(smiles.expiry).size);
  const parameters = named(names, fit.x);
  onProgress?.(1);
  return {
    model: model.build(parameters, 'parameters'),
    parameters,
    rmseVol: Math.sqrt(quotes.reduce((total, { residual }) => total + residual ** 2, 0) / quotes.length),
    quotesUsed: quotes.length,
    quotes,
    rejected,
    converged: fit.converged,
    atBound: Object.fromEntries(names.flatMap((name, j) => (fit.atBound[j] ? [[name, fit.atBound[j]]] : []))),
    unidentified,
    notes: [...fitNotes(fit, names), ...notes],
    loss,
    sumOfSquares: fit.sumOfSquares,
    evaluations: fit.evaluations,
    runtime: priced.runtime,
  };
}
