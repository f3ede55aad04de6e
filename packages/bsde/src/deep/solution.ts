import { writeFileAtomic } from '@kolmo/io/files';
import { encodeModel, type ModelFile } from '@kolmo/io/model-file';
import {
  add,
  column,
  concat,
  defineKernel,
  InputError,
  intParameter,
  parameter,
  runSync,
} from '@kolmo/kernel';
import { max, mul, sub, toReal, type Expr, type Kernel } from '@kolmo/kernel';
import { validate } from '@kolmo/market';
import { bind, layoutOf, parametersOf } from '@kolmo/nn';
import { structureCache } from '@kolmo/sde/engine';
import * as z from 'zod';
import { bsdeFields, equationOf, type Equation } from '../equation.js';
import { perCoordinate, stateAt, type Coordinates } from '../forward.js';
import { finiteAt, notCovered, type BsdeSolution, type Stage } from '../solver.js';
import { POOLED, rawInputs, scalingSchema, scalingValues, spanOf, type Scaling } from './inputs.js';
import type { Networks } from './learner.js';
import { SCATTER, type Values } from './paths.js';
import { deepMethodSchemas, settingsOf, type DeepSettings } from './settings.js';
import { partsOf, timeOf, ValueFunction, type Parts } from './value.js';

export const NETWORKS_KIND = 'bsde-networks';

/** All that a file keeps besides the equation. */
export interface SavedNetworks {
  readonly method: DeepSettings;
  readonly scaling: Scaling;
  readonly networks: Networks;
  readonly seed: number;
  readonly convergence: readonly Stage[];
  readonly rmse: number;
}

interface Found {
  readonly value: number;
  readonly z: number[];
  /** The obstacle. */
  readonly floor: number;
}

type ReadingKernel = Kernel<'y' | 'z' | 'floor' | 'inputs'>;
const kernels = structureCache<ReadingKernel>(16);

/** Linear in time between dates. */
function readingKernel(equation: Equation, parts: Parts): ReadingKernel {
  const [date, share, state] = [
    intParameter('date'),
    parameter('share'),
    column('state', equation.forward.dimension),
  ];
  const t = timeOf(add(toReal(date), share));
  const between = (now: Expr, next: Expr): Expr => add(mul(sub(1, share), now), mul(share, next));
  const [now, next] = ['now', 'next'].map((name, k) =>
    new ValueFunction(equation, bind(parts, name).value).at(add(date, k), state),
  );
  const floor = equation.obstacle?.(t, equation.forward.pointOf(state)) ?? -Infinity;
  const { pooled, standard } = rawInputs(t, state);
  return defineKernel({
    outputs: {
      y: max(between(now.y, next.y), floor),
      floor,
      z: between(now.z, next.z),
      inputs: concat(pooled, standard),
    },
  });
}

export class NetworkSolution implements BsdeSolution {
  readonly dimension: number;
  readonly horizon: number;
  readonly rmse: number;
  readonly #equation: Equation;
  readonly #saved: SavedNetworks;
  readonly #kernel: ReadingKernel;
  readonly #parts: Parts;
  readonly #values: Values;

  constructor(equation: Equation, saved: SavedNetworks) {
    const { forward } = equation;
    [this.dimension, this.horizon, this.rmse] = [forward.dimension, forward.horizon, saved.rmse];
    [this.#equation, this.#saved] = [equation, saved];
    const parts = partsOf(forward.dimension, saved.method.hidden);
    this.#parts = parts;
    this.#kernel = kernels(equation.key + JSON.stringify(parts), () => readingKernel(equation, parts));
    this.#values = {
      ...forward.values,
      ...scalingValues(saved.scaling),
      'deep.steps': saved.method.steps,
    };
  }

  #read(t: number, x: Coordinates): Found | undefined {
    const state = stateAt(this.#equation.forward, perCoordinate('x', x, this.dimension));
    if (!(typeof t === 'number' && t >= 0 && t <= this.horizon)) return undefined;
    const { method, scaling, networks } = this.#saved;
    const elapsed = (method.steps * t) / this.horizon;
    const date = Math.min(Math.floor(elapsed), method.steps - 1);
    const weightsOn = (own: number, name: string): Values =>
      parametersOf({ parts: this.#parts, weights: networks[Math.min(own, networks.length - 1)] }, name);
    const parameters = {
      ...this.#values,
      ...weightsOn(date, 'now'),
      ...weightsOn(date + 1, 'next'),
      date,
      share: elapsed - date,
    };
    const {
      y,
      z: slopes,
      floor,
      inputs,
    } = runSync(this.#kernel, { rows: 1, parameters, columns: { state } }).outputs;
    const { low, high } = scaling.ranges[spanOf(t / this.horizon)];
    const isInside = inputs.every((input, k) => input >= low[k] && input <= high[k]);
    return isInside ? { value: y[0], z: [...slopes], floor: floor[0] } : undefined;
  }

  contains(t: number, x: Coordinates): boolean {
    return this.#read(t, x) !== undefined;
  }

  at(t: number, x: Coordinates): Found {
    return this.#read(t, x) ?? notCovered(t, x, this.horizon);
  }

  y(t: number, x: Coordinates): number {
    return finiteAt(this.at(t, x)).value;
  }

  z(t: number, x: Coordinates): number[] {
    return finiteAt(this.at(t, x)).z;
  }

  /** In many dimensions no path stays near the mean, so the line goes through a typical one. */
  pointsAlong(t: number, coordinate: number, count: number): number[][] {
    const { first, last, widths, typical } = this.#saved.scaling;
    const share = t / this.horizon;
    const centre = first.map((start, i) => start + share * (last[i] - start));
    const through = centre.map((at, i) => at + Math.sqrt(share) * (typical[i] - last[i]));
    const reach = 2.5 * widths[coordinate] * Math.sqrt(share + SCATTER ** 2 / 3);
    return Array.from({ length: count }, (_, k) => {
      const state = through.with(coordinate, centre[coordinate] + reach * ((2 * k + 1) / count - 1));
      return this.#equation.forward.isLogarithmic ? state.map(Math.exp) : state;
    }).filter((x) => this.contains(t, x));
  }

  toBytes(): Uint8Array {
    const { method, scaling, networks, seed, convergence, rmse } = this.#saved;
    const size = networks[0].length;
    const data = new Float64Array(networks.length * size);
    networks.forEach((network, k) => data.set(network, k * size));
    return encodeModel({
      kind: NETWORKS_KIND,
      details: { equation: this.#equation.given, method },
      scaling,
      validation: { convergence, rmse },
      seed,
      tensors: { networks: { shape: [networks.length, size], data } },
    });
  }

  async save(path: string): Promise<void> {
    await writeFileAtomic(path, this.toBytes());
  }
}

const fileSchema = z.object({
  details: z.object({
    equation: z.strictObject(bsdeFields),
    method: z.discriminatedUnion('type', deepMethodSchemas),
  }),
  scaling: scalingSchema,
  validation: z.object({ convergence: z.array(z.custom<Stage>()), rmse: z.number() }),
  seed: z.int(),
  tensors: z.object({ networks: z.object({ data: z.instanceof(Float64Array) }) }),
});

export function openNetworks(model: ModelFile): BsdeSolution {
  const { details, scaling, validation, seed, tensors } = validate(fileSchema, model);
  const [equation, method] = [equationOf(details.equation), settingsOf(details.method)];
  const { dimension } = equation.forward;
  const { size } = layoutOf(partsOf(dimension, method.hidden));
  const count = method.type === 'dbdp' ? method.steps : 1;
  const { data } = tensors.networks;
  const { first, last, widths, typical, means, whitening, ranges } = scaling;
  const fits =
    [first, last, widths, typical].every(({ length }) => length === dimension) &&
    ranges.every(({ low, high }) => low.length === POOLED + dimension && high.length === low.length) &&
    means.length === POOLED &&
    whitening.length === POOLED ** 2 &&
    data.length === count * size &&
    data.every(Number.isFinite);
  if (!fits) throw new InputError('its networks do not fit its equation.');
  const networks = Array.from({ length: count }, (_, k) => data.subarray(k * size, (k + 1) * size));
  return new NetworkSolution(equation, { method, scaling, networks, seed, ...validation });
}
