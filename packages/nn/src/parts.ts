// What can be trained, as plain data. The numbers live apart, in one flat vector.
import { checkSettings } from '@kolmo/kernel/settings';
import type { Activation } from './activations.js';

export interface DenseOptions {
  /** Default true. */
  readonly bias?: boolean;
  /** Multiplies the initial weights. Default 1; with 0 the layer starts at zero. */
  readonly gain?: number;
  /** Keeps the weights at 0 or more: all of them, or those of the inputs at these positions. */
  readonly nonNegative?: boolean | readonly number[];
}

export interface Dense extends DenseOptions {
  readonly type: 'dense';
  readonly units: number;
  readonly activation?: Activation;
}

export type Layer =
  | Dense
  | { readonly type: 'activation'; readonly activation: Activation }
  | { readonly type: 'residual'; readonly layers: readonly Layer[] }
  | { readonly type: 'layer-norm' }
  | { readonly type: 'batch-norm' }
  | { readonly type: 'dropout'; readonly share: number };

export interface PartOptions {
  /** Sets of weights, such as one for each time step; `step` picks among them. Default 1. */
  readonly copies?: number;
  /** Multiplies the learning rate for this part. Default 1; 0 freezes it. */
  readonly rate?: number;
}

export interface Network extends PartOptions {
  readonly type: 'network';
  readonly inputs: number;
  readonly layers: readonly Layer[];
  /** The last layer has one unit, and the result is a number rather than a vector of one. */
  readonly scalar?: boolean;
}

export interface Variable extends Pick<PartOptions, 'rate'> {
  readonly type: 'variable';
  /** Without it the variable is one number. */
  readonly length?: number;
  /** Default 0. */
  readonly start?: number | readonly number[];
  readonly lower?: number;
  readonly upper?: number;
}

export interface Embedding extends Pick<PartOptions, 'rate'> {
  readonly type: 'embedding';
  readonly count: number;
  readonly units: number;
}

export interface SequenceLayer<Type extends string> extends Pick<PartOptions, 'rate'> {
  readonly type: Type;
  readonly inputs: number;
  readonly units: number;
}

export type Lstm = SequenceLayer<'lstm'>;
export type Attention = SequenceLayer<'attention'>;
export type Part = Network | Variable | Embedding | Lstm | Attention;
export type Parts = Readonly<Record<string, Part>>;

/** Parts with their numbers. It survives `postMessage`. */
export interface Model<P extends Parts = Parts> {
  readonly parts: P;
  readonly weights: Float64Array;
}

type Settings<T> = Omit<T, 'type'>;

export const dense = (
  units: number,
  activation: Activation = 'identity',
  options: DenseOptions = {},
): Dense => ({
  ...options,
  type: 'dense',
  units,
  activation,
});
export const activate = (activation: Activation): Layer => ({ type: 'activation', activation });
/** Adds its input to what `layers` make of it. */
export const residual = (layers: readonly Layer[]): Layer => ({ type: 'residual', layers });
/** Standardises each row over its units, then applies a learned scale and shift. */
export const layerNorm = (): Layer => ({ type: 'layer-norm' });
/** Standardises each unit over the batch (outside training, by running statistics), then applies a learned scale and shift. */
export const batchNorm = (): Layer => ({ type: 'batch-norm' });
/** In training, zeroes this share of the units and scales up the rest. */
export const dropout = (share: number): Layer => ({ type: 'dropout', share });

export const network = (settings: Settings<Network>): Network => ({ ...settings, type: 'network' });
/** A free number or vector, such as a price that the training should find. */
export const variable = (settings: Settings<Variable> = {}): Variable => ({ ...settings, type: 'variable' });
/** A vector of `units` for each of `count` items. */
export const embedding = (settings: Settings<Embedding>): Embedding => ({ ...settings, type: 'embedding' });
export const lstm = (settings: Settings<Lstm>): Lstm => ({ ...settings, type: 'lstm' });
/** A weighted mean over a sequence, whose weights come from a scoring layer of `units`. */
export const attention = (settings: Settings<Attention>): Attention => ({ ...settings, type: 'attention' });

export interface MlpOptions extends PartOptions {
  readonly inputs: number;
  /** The width of each hidden layer. */
  readonly hidden: readonly number[];
  /** The length of the resulting vector. Without it the result is one number. */
  readonly outputs?: number;
  /** Of the hidden layers. Default `tanh`. */
  readonly activation?: Activation;
  /** Multiplies the last layer's initial weights. Default 1; with 0 the network starts at zero. */
  readonly outputGain?: number;
}

/** Dense layers, the last with no activation. */
export function mlp(options: MlpOptions): Network {
  checkSettings('mlp', options, [
    'inputs',
    'hidden',
    'outputs',
    'activation',
    'outputGain',
    'copies',
    'rate',
  ]);
  const { hidden, outputs, activation = 'tanh', outputGain: gain = 1, ...rest } = options;
  const layers = [
    ...hidden.map((units) => dense(units, activation)),
    dense(outputs ?? 1, 'identity', { gain }),
  ];
  return network({ ...rest, layers, scalar: outputs === undefined });
}
