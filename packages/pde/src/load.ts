import { encodeModel, floatTensor, type ModelFile } from '@kolmo/io/model-file';
import { type ModelSource, openModel } from '@kolmo/io/open-model';
import { validate } from '@kolmo/market';
import { layoutOf, type Network } from '@kolmo/nn';
import { loadSurrogate, type SurrogateKind } from '@kolmo/surrogates';
import * as z from 'zod';
import type { Validation } from './accuracy.js';
import { Box, type OnBox } from './box.js';
import { equationOf, galerkinFields } from './galerkin/equation.js';
import { approximator as galerkinApproximator, GALERKIN_KIND } from './galerkin/model.js';
import { kolmogorovFields } from './kolmogorov/equation.js';
import { approximator, KOLMOGOROV_KIND } from './kolmogorov/model.js';
import { fromSurrogate, REGRESSION_KIND } from './kolmogorov/regression.js';
import { PdeSolution, type Approximation } from './solution.js';

export interface LoadOptions {
  /** The kinds of your own learners. */
  readonly kinds?: readonly SurrogateKind[];
}

type Opened = { equation: OnBox; box: Box; approximation: Approximation };

const partsSchema = z.object({ u: z.custom<Network>((part) => typeof part === 'object' && part !== null) });
const unitsSchema = z.object({ level: z.number(), spread: z.number() });
const headSchema = z.object({
  seed: z.int(),
  validation: z.custom<Validation>((given) => typeof (given as Validation | undefined)?.rmse === 'number'),
  details: z.object({ equation: z.unknown() }),
});

async function open(model: ModelFile, given: unknown, options: LoadOptions): Promise<Opened> {
  if (model.kind === GALERKIN_KIND) {
    const equation = validate(z.strictObject(galerkinFields), given);
    const formulas = equationOf(equation);
    const scaling = validate(unitsSchema.extend({ parts: partsSchema }), model.scaling);
    const [centre, scales] = ['centre', 'scales'].map((name) => floatTensor(model, name, equation.dimension));
    const fit = {
      ...scaling,
      centre,
      scales,
      weights: floatTensor(model, 'weights', layoutOf(scaling.parts).size),
    };
    return { equation, box: formulas.box, approximation: galerkinApproximator(formulas, scaling.parts)(fit) };
  }
  const equation = validate(z.strictObject(kolmogorovFields), given);
  const box = new Box(equation);
  if (model.kind === REGRESSION_KIND) {
    const head = validate(z.looseObject({ kind: z.string() }), model.scaling);
    const surrogate = await loadSurrogate(encodeModel({ ...head, tensors: model.tensors }), {
      ...options,
      name: 'its learner',
    });
    return { equation, box, approximation: fromSurrogate(box, surrogate) };
  }
  const schema = unitsSchema.extend({
    constant: z.number(),
    gain: z.number().default(1),
    parts: partsSchema.optional(),
  });
  const { parts, gain, ...scaling } = validate(schema, model.scaling);
  const { size } = box;
  const fit = {
    ...scaling,
    quadratic: model.tensors.linear && {
      linear: floatTensor(model, 'linear', size),
      hessian: floatTensor(model, 'hessian', size ** 2),
    },
    network: parts && {
      parts,
      gain,
      scales: floatTensor(model, 'scales', size),
      weights: floatTensor(model, 'weights', layoutOf(parts).size),
    },
  };
  return { equation, box, approximation: approximator(size, fit)(fit) };
}

/** Reads a saved solution from its bytes or, in Node, from a path. */
export function loadSolution(file: ModelSource, options: LoadOptions = {}): Promise<PdeSolution> {
  const kinds = [KOLMOGOROV_KIND, REGRESSION_KIND, GALERKIN_KIND];
  return openModel(file, kinds, 'the solution of a PDE', async (model) => {
    const { seed, validation, details } = validate(headSchema, model);
    const { equation, box, approximation } = await open(model, details.equation, options);
    return new PdeSolution(box, approximation, { equation, seed, validation });
  });
}
