// A trained inverse in use: its answer is repriced, polished, and distrusted where it has no experience.
import { writeFileAtomic } from '@kolmo/io/files';
import { modelBytes } from '@kolmo/io/open-model';
import { InputError, refuse } from '@kolmo/kernel/errors';
import { validate } from '@kolmo/market';
import { mean } from '@kolmo/math';
import * as z from 'zod';
import type { Bytes } from '../learned-files.js';
import type { PricerOptions } from '../model.js';
import { calibrationProblem, type CalibrationProblem } from '../problem.js';
import { calibrationModel, problemSchema } from '../request.js';
import type { CalibrationOf, ModelChoice, NameOf, ProblemRequest, QuotesFor } from '../request.js';
import { ParameterSpace } from '../space.js';
import { distanceOf, inputsOf } from './features.js';
import { decodeInverse, encodeInverse, type InverseData, type InverseTraining } from './file.js';
import { placesOf, resampler, snapshotOf } from './grid.js';
import { pointFor } from './network.js';

export interface Guess<Name extends string = string> {
  readonly parameters: Readonly<Record<Name, number>>;
  /** The market's distance from the middle of the training examples. 99% of them are within 1. */
  readonly distance: number;
  readonly outOfRange: boolean;
}

export interface CheckedGuess<Name extends string = string> extends Guess<Name> {
  /** The mean absolute miss in volatility of the network's own answer. */
  readonly meanErrorVol: number;
  /** What followed the guess. `full` is the default search of `calibrate`, with the guess as one more start. */
  readonly search: 'none' | 'polish' | 'full';
  /** The last day that the network learned from. */
  readonly trainedTo: string | undefined;
}

export type InverseCalibration<Given = ModelChoice> = CalibrationOf<Given> & {
  readonly inverse: CheckedGuess<NameOf<Given>>;
};

export type InverseDay<Given = ModelChoice> = QuotesFor<Given> &
  PricerOptions & { readonly date?: string | undefined };

export interface InverseOptions {
  /** With `false`, the network's answer is only repriced. */
  readonly polish?: boolean | undefined;
  readonly sensitivities?: boolean | undefined;
}

const daySchema = problemSchema
  .omit({ model: true, loss: true, robust: true, prior: true, bounds: true, fixed: true })
  .extend({
    date: z.string().optional(),
    polish: z.boolean().optional(),
    sensitivities: z.boolean().optional(),
  });

/** A guess that is further from its fit than this many times the held-out tail is a bad one. */
const SURPRISE = 2;

export const cornersOf = (space: ParameterSpace): InverseData['corners'] => {
  const [from, to] = space.corners;
  return Object.fromEntries(space.names.map((name, j) => [name, [from[j], to[j]]]));
};

export class LearnedInverse<Given = ModelChoice> {
  readonly model: Given;
  /** The options of `calibrate` that it was trained with, such as `loss` and `fixed`. */
  readonly settings: InverseData['settings'];
  readonly training: InverseTraining;
  readonly #data: InverseData;

  /** Use `trainInverse` or `loadInverse`. */
  constructor(model: Given, data: InverseData) {
    this.model = model;
    this.settings = data.settings;
    this.training = data.training;
    this.#data = data;
  }

  /** The network's answer alone. Nothing is priced, so nothing says how good it is. */
  async guess(day: InverseDay<Given>): Promise<Guess<NameOf<Given>>> {
    return this.#guess(await this.#problem(day as InverseDay)) as Guess<NameOf<Given>>;
  }

  /** The result of `calibrate` for one day, found from the network's answer. */
  async calibrate(day: InverseDay<Given> & InverseOptions): Promise<InverseCalibration<Given>> {
    const problem = await this.#problem(day as InverseDay);
    const { polish = true, sensitivities } = day;
    if (sensitivities && !polish) refuse('sensitivities', 'are those of a fit, so they need polish');
    const guess = this.#guess(problem);
    const { to: trainedTo, heldOutTail } = this.training;
    const start = guess.parameters;
    const repriced = await problem.modelVolatilities(start);
    const meanErrorVol = mean(repriced.map((each, i) => Math.abs(each - problem.volatilities[i])));
    const notes = guess.outOfRange
      ? [
          `The market is ${guess.distance.toPrecision(3)} times as far out as the inverse's training range. Retrain it.`,
        ]
      : [];
    const result = (
      fit: CalibrationOf<ModelChoice>,
      search: CheckedGuess['search'],
    ): InverseCalibration<Given> =>
      ({
        ...fit,
        notes: [...notes, ...fit.notes],
        inverse: { ...guess, meanErrorVol, search, trainedTo },
      }) as never;
    if (!polish) return result({ ...(await problem.measure(start)), converged: false }, 'none');

    const cost = await problem.cost(start);
    if (!guess.outOfRange && cost < Infinity) {
      const fit = await problem.solve({ start, optimiser: 'levenberg-marquardt', sensitivities });
      const excess = (cost - fit.sumOfSquares) / problem.inner.parts.misses.size;
      if (fit.converged && excess <= (SURPRISE * heldOutTail) ** 2) return result(fit, 'polish');
    }
    if (!guess.outOfRange)
      notes.push("The inverse's answer was poor, so the full search ran. If that is common, retrain it.");
    return result(await problem.solve({ start, sensitivities }), 'full');
  }

  toBytes(): Uint8Array<ArrayBuffer> {
    return encodeInverse(this.#data);
  }

  save(path: string): Promise<void> {
    return writeFileAtomic(path, this.toBytes());
  }

  #problem(day: InverseDay & InverseOptions): Promise<CalibrationProblem> {
    validate(daySchema, day);
    const { date: _, polish: __, sensitivities: ___, ...rest } = day;
    const given = Object.fromEntries(Object.entries(rest).filter(([, value]) => value !== undefined));
    return calibrationProblem({ ...this.settings, ...given, model: this.model } as unknown as ProblemRequest);
  }

  #guess({ instruments, volatilities, space }: CalibrationProblem): Guess {
    const { nodes, features, network, range } = this.#data;
    const toNodes = resampler(placesOf(instruments), nodes);
    const inputs = inputsOf(features, snapshotOf(instruments, volatilities, toNodes));
    const distance = distanceOf(inputs) / range;
    const parameters = space.named(space.fromUnit(pointFor(network, inputs)));
    return { parameters, distance, outOfRange: distance > 1 };
  }
}

/** From a path or bytes. A file holds no code, so an inverse of your own model needs that `model` again. */
export async function loadInverse<const Given extends ModelChoice = ModelChoice>(
  source: string | Bytes,
  options: { readonly model?: Given | undefined; readonly name?: string | undefined } = {},
): Promise<LearnedInverse<Given>> {
  const { bytes, name } = await modelBytes(source, options.name);
  const data = decodeInverse(bytes, name);
  const fault = (message: string): InputError => new InputError(`${name} ${message}.`, { field: 'model' });
  const model = options.model ?? data.modelName;
  if (model === undefined)
    throw fault('is the inverse of a model that is not built in. Pass that model to loadInverse');
  if (typeof model === 'string' && model !== data.modelName)
    throw fault(`is the inverse of ${data.modelName ?? 'a model that is not built in'}, not of ${model}`);
  const corners = Object.entries(cornersOf(new ParameterSpace(calibrationModel(model), data.settings)));
  const saved = Object.entries(data.corners);
  const isSame = ([key, ends]: (typeof corners)[number], j: number): boolean =>
    key === saved[j][0] &&
    ends.every((end, k) => Math.abs(end - saved[j][1][k]) <= 1e-9 * (1 + Math.abs(end)));
  if (corners.length !== saved.length || !corners.every(isSame))
    throw fault('was trained for other parameters or ranges than this model has');
  return new LearnedInverse(model as Given, data);
}
