// A model and its quotes, ready to be fitted or measured any number of times.
import { InputError } from '@kolmo/kernel';
import { validate } from '@kolmo/market';
import { checkFit, inUnit, type Checked } from './check.js';
import { Misses } from './loss.js';
import type { ModelOf, Pricer, PricerOptions, Smiles } from './model.js';
import { Objective, pullsOf, type ObjectiveParts } from './objective.js';
import { LOCAL_EVALUATIONS, optimise, unitProblem, type UnitProblem } from './optimisers.js';
import { optionSet, type OptionQuotes } from './quotes/options.js';
import { requoted } from './quotes/requoted.js';
import { swaptionSet, type SwaptionQuotes } from './quotes/swaptions.js';
import { calibrationModel, calibrationSchema, checkKind, problemSchema, solveSchema } from './request.js';
import type { CalibrationOf, CalibrationRequest, InstrumentsOf, ModelChoice, NameOf } from './request.js';
import type { ProblemRequest, ProblemSettings, SolveOptions } from './request.js';
import { resultOf, type Subject } from './result.js';
import { byLevenbergMarquardt, type Found } from './search.js';
import { ParameterSpace } from './space.js';

/** The number of evaluations is not known beforehand. Progress is halfway after this many. */
const USUAL_EVALUATIONS = 8;

/** By name, or an array in the order of `space.names`. */
type Parameters<Given> = Readonly<Record<NameOf<Given>, number>> | ArrayLike<number>;

export class CalibrationProblem<Given = ModelChoice> {
  readonly space: ParameterSpace<NameOf<Given>>;
  /** The quotes in use, as the model's pricer sees them. */
  readonly instruments: InstrumentsOf<Given>;
  /** The market's, for each quote in use. */
  readonly volatilities: Float64Array;
  readonly #subject: Subject;
  readonly #parts: ObjectiveParts;
  readonly #settings: ProblemSettings;
  readonly #options: PricerOptions;
  #accurate: Pricer | undefined;

  /** Use `calibrationProblem`. */
  constructor(subject: Subject, misses: Misses, settings: ProblemSettings, options: PricerOptions) {
    const { model, quotes } = subject;
    const space = new ParameterSpace(model, settings);
    this.space = space as ParameterSpace<NameOf<Given>>;
    this.instruments = quotes.instruments as InstrumentsOf<Given>;
    this.volatilities = quotes.volatility;
    this.#subject = subject;
    this.#settings = settings;
    this.#options = options;
    this.#parts = {
      space,
      misses,
      pricer: model.pricer(quotes.instruments, options),
      unit: model.gives ?? 'value',
      quoteCount: quotes.volatility.length,
      pulls: pullsOf(settings.prior, space, quotes.weight),
    };
  }

  /** The sum of squares that a fit minimises, or infinity where the model cannot be priced. */
  cost(parameters: Parameters<Given>): Promise<number> {
    return new Objective(this.#parts).cost(this.#array(parameters));
  }

  /** The model's volatility for each quote in use, by the search's pricer. */
  async modelVolatilities(parameters: Parameters<Given>): Promise<Float64Array> {
    const { values } = await new Objective(this.#parts).price(this.#array(parameters), false);
    return inUnit(this.#subject.quotes, values.slice(), this.#parts.unit, 'volatility');
  }

  /** The cost on the unit cube of `space.fromUnit`, as the searches of `@kolmo/math` take it. */
  onUnitCube(): UnitProblem {
    return unitProblem(new Objective(this.#parts), this.#starts({})[0]);
  }

  /** The same instruments and settings on other volatilities, one for each quote in use. */
  async withVolatilities(volatilities: Float64Array): Promise<CalibrationProblem<Given>> {
    const { loss, robust } = this.#subject;
    const quotes = requoted(this.#subject.quotes, volatilities);
    const misses = await Misses.of(quotes, loss, robust);
    return new CalibrationProblem({ ...this.#subject, quotes }, misses, this.#settings, this.#options);
  }

  /** For the learned methods of this package. */
  get inner(): Subject & { readonly parts: ObjectiveParts } {
    return { ...this.#subject, parts: this.#parts };
  }

  /** The result for parameters from elsewhere, without a search. It counts as converged. */
  async measure(
    parameters: Parameters<Given>,
    options: Pick<SolveOptions, 'check'> = {},
  ): Promise<CalibrationOf<Given>> {
    const [objective, x] = [new Objective(this.#parts), this.#array(parameters)];
    const found = { x, sumOfSquares: await objective.cost(x), converged: true };
    const checked = await this.#checked({ found, objective }, options.check, undefined);
    return (await resultOf(this.#subject, checked, 1, false)) as CalibrationOf<Given>;
  }

  async solve(options: SolveOptions<NameOf<Given>> = {}): Promise<CalibrationOf<Given>> {
    validate(solveSchema, options);
    const { start = {}, optimiser = 'auto', maxEvaluations, polish = true, onProgress } = options;
    const { signal, seed = 1 } = this.#options;
    const { hasLocalMinima = false, damping = 1e-2, tolerance = 1e-9 } = this.#subject.model;
    let evaluations = 0;
    let isSearching = true;
    const onEvaluation = (): void => {
      if (!isSearching) return;
      evaluations++;
      onProgress?.(evaluations / (evaluations + USUAL_EVALUATIONS));
    };
    const objective = new Objective({ ...this.#parts, onEvaluation });
    const starts = this.#starts(start);
    const plan = {
      optimiser,
      starts,
      hasLocalMinima,
      maxEvaluations,
      polish,
      damping,
      tolerance,
      seed,
      signal,
    };
    const found = this.#canonical(await optimise(objective, plan));
    const refit = (corrected: Objective, from: Float64Array): Promise<Found> =>
      byLevenbergMarquardt(corrected, from, { ...plan, maxEvaluations: maxEvaluations ?? LOCAL_EVALUATIONS });
    const checked = await this.#checked({ found, objective }, options.check, polish ? refit : undefined);
    isSearching = false;
    const result = await resultOf(this.#subject, checked, evaluations, options.sensitivities ?? false);
    onProgress?.(1);
    return result as CalibrationOf<Given>;
  }

  #array(parameters: Parameters<Given>): Float64Array {
    const { names } = this.space;
    const x =
      typeof (parameters as ArrayLike<number>).length === 'number'
        ? Float64Array.from(parameters as ArrayLike<number>)
        : Float64Array.from(names, (name) => (parameters as Record<string, number>)[name]);
    if (x.length === names.length && x.every(Number.isFinite)) return x;
    throw new InputError(`parameters must have a number for each of ${names.join(', ')}.`, {
      field: 'parameters',
    });
  }

  /** The caller's start comes first, completed by the prior and the model's best guess. The model's own follow. */
  #starts(start: SolveOptions['start'] & {}): Float64Array[] {
    const { space } = this.#parts;
    const { model, quotes } = this.#subject;
    space.checkStart(start);
    const known = { ...this.#settings.prior?.parameters, ...start, ...this.#settings.fixed };
    const guesses = model.starts?.(quotes.instruments, known) ?? [
      space.named(space.fromUnit(space.free.map(() => 0.5))),
    ];
    const first = { ...guesses[0], ...known } as Record<string, number>;
    // Where the caller's limits rule out a start, they may allow the same model under other names.
    const mirrored = model.mirror
      ? guesses.filter((guess) => !space.holds(guess)).map((guess) => model.mirror!(guess))
      : [];
    const starts = [first, ...guesses, ...mirrored].map((guess) => space.within(guess));
    return starts.filter((x, k) => k === 0 || x.some((value, j) => value !== starts[0][j]));
  }

  #canonical(found: Found): Found {
    const { space, pulls } = this.#parts;
    const wanted = pulls.length === 0 && this.#subject.model.canonical?.(space.named(found.x));
    return wanted && space.holds(wanted) ? { ...found, x: space.within(wanted) } : found;
  }

  async #checked(fit: Checked, isWanted = true, refit: Refit | undefined): Promise<Checked> {
    const { model, quotes } = this.#subject;
    if (!model.check || !isWanted) return fit;
    this.#accurate ??= model.check.pricer(quotes.instruments, this.#options);
    const checked = await checkFit(fit, quotes, model.check, this.#accurate, refit);
    return {
      ...checked,
      noise: await model.check.noise?.(checked.found.x, quotes.instruments, this.#options),
    };
  }
}

type Refit = (objective: Objective, start: Float64Array) => Promise<Found>;

async function problemOf<Given>(
  request: ProblemSettings & { readonly model: unknown },
): Promise<CalibrationProblem<Given>> {
  const model = calibrationModel(request.model);
  checkKind(model, request as never);
  const { device, threads, executor, signal, seed, robust } = request;
  const options = { device, threads, executor, signal };
  const isSwaptions = model.fits === 'swaptions';
  const quotes = isSwaptions
    ? swaptionSet(request as unknown as SwaptionQuotes, options)
    : await optionSet(request as unknown as OptionQuotes, model, options);
  const { loss = isSwaptions ? 'relative-price' : 'volatility' } = request;
  const fitted = isSwaptions ? model : (model.forQuotes?.(quotes.instruments as Smiles) ?? model);
  const subject = { model: fitted as ModelOf<unknown>, quotes, loss, robust };
  return new CalibrationProblem(subject, await Misses.of(quotes, loss, robust), request, {
    ...options,
    seed,
  });
}

/** Selects the quotes and lays them out for a model, once. */
export async function calibrationProblem<const Given extends ModelChoice>(
  request: ProblemRequest<Given>,
): Promise<CalibrationProblem<Given>> {
  validate(problemSchema, request);
  return problemOf(request as ProblemRequest);
}

/** The model as `calibrate` would shape it to these quotes. */
export async function shapedModel(request: CalibrationRequest): Promise<ModelOf<unknown>> {
  validate(calibrationSchema, request);
  return (await problemOf(request as ProblemRequest)).inner.model;
}

/** Fits a model to options or swaptions. */
export async function calibrate<const Given extends ModelChoice>(
  request: CalibrationRequest<Given>,
): Promise<CalibrationOf<Given>> {
  validate(calibrationSchema, request);
  const { start, optimiser, maxEvaluations, polish, check, sensitivities, onProgress } = request;
  const problem = await problemOf<Given>(request as ProblemRequest);
  const options = { start, optimiser, maxEvaluations, polish, check, sensitivities, onProgress };
  return problem.solve(options);
}
