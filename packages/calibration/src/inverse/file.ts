// A learned inverse as plain data, and as a model file.
import { encodeModel, type Tensor } from '@kolmo/io/model-file';
import { joined } from '@kolmo/math';
import * as z from 'zod';
import { openModel, type Bytes } from '../learned-files.js';
import { rowsOf, type Rows } from '../rows.js';
import type { Features } from './features.js';
import { GENERATORS, type Generator } from './generators.js';
import type { Place } from './grid.js';
import { networkParts, type InverseNetwork } from './network.js';

export interface InverseTraining {
  /** The first and last day that it learned from, if they have dates. */
  readonly from?: string | undefined;
  readonly to?: string | undefined;
  readonly days: number;
  readonly generator: Generator;
  readonly samples: number;
  /** Draws that the model could not price, or that no market could quote. */
  readonly discarded: number;
  /** On held-out examples, the relative move of the quotes between the network's answer and the fit: mean and 99th percentile. */
  readonly heldOutError: number;
  readonly heldOutTail: number;
  readonly seed: number;
}

export interface InverseData {
  /** Of a built-in model. */
  readonly modelName: string | undefined;
  /** The model's parameters, as their values at two corners of the unit cube. */
  readonly corners: Readonly<Record<string, readonly [number, number]>>;
  /** The options of `calibrate` that say what is minimised. */
  readonly settings: Readonly<Record<string, unknown>>;
  readonly nodes: readonly Place[];
  readonly features: Features;
  readonly hidden: readonly number[];
  readonly network: InverseNetwork;
  /** The distance from the middle of the examples within which nearly all of them lie. */
  readonly range: number;
  readonly training: InverseTraining;
}

const KIND = 'calibration-inverse';

const detailsSchema = z.object({
  modelName: z.string().optional(),
  corners: z.record(z.string(), z.tuple([z.number(), z.number()])),
  settings: z.record(z.string(), z.unknown()),
  hidden: z.array(z.int().positive()),
  range: z.number().positive(),
  training: z.object({
    from: z.string().optional(),
    to: z.string().optional(),
    days: z.int(),
    generator: z.enum(GENERATORS),
    samples: z.int(),
    discarded: z.int(),
    heldOutError: z.number(),
    heldOutTail: z.number(),
    seed: z.int(),
  }),
});

export function encodeInverse({
  nodes,
  features,
  network,
  ...details
}: InverseData): Uint8Array<ArrayBuffer> {
  const arrays = { nodes, ...features, readout: network.readout, weights: network.model.weights };
  const tensorOf = (array: Float64Array | readonly ArrayLike<number>[]): Tensor =>
    array instanceof Float64Array
      ? { shape: [array.length], data: array }
      : { shape: [array.length, array[0]?.length ?? 0], data: joined(array) };
  const tensors = Object.fromEntries(Object.entries(arrays).map(([name, array]) => [name, tensorOf(array)]));
  return encodeModel({ kind: KIND, details: detailsSchema.parse(details), tensors });
}

export function decodeInverse(bytes: Bytes, name: string): InverseData {
  const { file, corrupt, tensor, network } = openModel(bytes, KIND, name);
  const details =
    detailsSchema.safeParse(file.details).data ?? corrupt('its details are not those of an inverse');
  const table = (key: string, columns?: number): Rows => {
    const count = file.tensors[key]?.shape[0];
    return rowsOf(tensor(key, undefined, count === 0 ? 0 : columns), count);
  };
  const nodes = table('nodes').map((node) => [...node]);
  const centre = tensor('centre', undefined);
  const features = {
    typical: tensor('typical', nodes.length),
    quoteAxes: table('quoteAxes', nodes.length),
    rateAxes: table('rateAxes', nodes.length),
    centre,
    spread: tensor('spread', centre.length),
    whitening: table('whitening', centre.length),
  };
  const inputs = features.whitening.length;
  const outputs = Object.values(details.corners).filter(([from, to]) => from < to).length;
  const model = network(networkParts(inputs, details.hidden, outputs));
  const readout = rowsOf(tensor('readout', outputs, 1 + inputs + outputs), outputs);
  return { ...details, modelName: details.modelName, nodes, features, network: { model, readout } };
}
