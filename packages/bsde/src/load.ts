import type { ModelFile } from '@kolmo/io/model-file';
import { type ModelSource, openModel } from '@kolmo/io/open-model';
import { InputError } from '@kolmo/kernel/errors';
import { validate } from '@kolmo/market';
import * as z from 'zod';
import { cubeMethodSchemas, planOf } from './cubes/methods.js';
import { bytesOf, MOST_BYTES } from './cubes/refine.js';
import { CUBES_KIND, CubeSolution } from './cubes/solution.js';
import { NETWORKS_KIND, openNetworks } from './deep/solution.js';
import { bsdeFields, equationOf } from './equation.js';
import type { BsdeSolution, Stage } from './solver.js';

const numbers = z.array(z.number());
const cubesSchema = z.object({
  details: z.object({
    equation: z.strictObject(bsdeFields),
    method: z.discriminatedUnion('type', cubeMethodSchemas),
  }),
  domain: z.object({
    steps: z.int().min(1),
    axes: numbers,
    centres: z.array(numbers),
    radii: z.array(z.number().nonnegative()),
    trusted: numbers,
  }),
  validation: z.object({ convergence: z.array(z.custom<Stage>()) }),
  seed: z.int(),
  tensors: z.object({ tables: z.object({ data: z.instanceof(Float64Array) }) }),
});

function openCubes(model: ModelFile): BsdeSolution {
  const { details, domain: layout, validation, seed, tensors } = validate(cubesSchema, model);
  const equation = equationOf(details.equation);
  const { dimension } = equation.forward;
  const fits =
    [layout.centres, layout.radii, layout.trusted].every(({ length }) => length === layout.steps + 1) &&
    layout.centres.every(({ length }) => length === dimension) &&
    layout.axes.length === dimension ** 2;
  if (!fits || bytesOf(layout, planOf(equation, details.method)) > MOST_BYTES)
    throw new InputError('its grid does not fit its equation.');
  return new CubeSolution(equation, {
    method: details.method,
    layout,
    tables: tensors.tables.data,
    seed,
    ...validation,
  });
}

const KINDS: Readonly<Record<string, (model: ModelFile) => BsdeSolution>> = {
  [CUBES_KIND]: openCubes,
  [NETWORKS_KIND]: openNetworks,
};

/** Reads a saved solution from its bytes or, in Node, from a path. */
export function loadSolution(file: ModelSource): Promise<BsdeSolution> {
  return openModel(file, Object.keys(KINDS), 'the solution of a BSDE', (model) => KINDS[model.kind](model));
}
