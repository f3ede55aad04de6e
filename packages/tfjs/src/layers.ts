// Dense networks to and from layers models. The types here are structural, so that they need no TensorFlow.js.
import { InputError } from '@kolmo/kernel/errors';
import { quote } from '@kolmo/kernel/messages';
import { activate, dense, dropout, network, networkNamed, tensorsOf } from '@kolmo/nn';
import type { Activation, Layer, Model, Network } from '@kolmo/nn';

interface TfLayer {
  readonly name: string;
  readonly input: unknown;
  readonly output: unknown;
  getClassName(): string;
  getConfig(): Record<string, unknown>;
  getWeights(): { dataSync(): ArrayLike<number> }[];
}

export interface LayersModel {
  readonly inputs: readonly { readonly shape: readonly (number | null)[] }[];
  readonly outputs: readonly unknown[];
  readonly layers: readonly TfLayer[];
}

/** What `import * as tf from '@tensorflow/tfjs'` has. */
interface LayersLibrary<Made> {
  sequential(settings: never): Made;
  tensor(values: never, shape: never): unknown;
  readonly layers: Readonly<
    Record<'inputLayer' | 'dense' | 'activation' | 'leakyReLU' | 'dropout', (settings: never) => unknown>
  >;
}

// oxfmt-ignore
const NAMES: Partial<Record<Activation, string>> = {
  identity: 'linear', tanh: 'tanh', sigmoid: 'sigmoid', relu: 'relu', elu: 'elu', softplus: 'softplus',
  silu: 'swish', gelu: 'gelu',
};
const LEAK = 0.01;

/** Kolmo keeps a matrix as outputs by inputs, and TensorFlow.js as inputs by outputs. */
const transposed = (matrix: ArrayLike<number>, rows: number): Float32Array =>
  new Float32Array(matrix.length).map(
    (_, at) => matrix[(at % rows) * (matrix.length / rows) + Math.floor(at / rows)],
  );

/** A network of dense, activation and dropout layers as a sequential model. `part` names it if there are several. */
export function toLayersModel<Made>(tf: LayersLibrary<Made>, model: Model, part?: string): Made {
  const [name, { inputs, layers, copies = 1 }] = networkNamed(model, part);
  const tensors = tensorsOf(model);
  const make = (type: keyof typeof tf.layers, settings: object): unknown =>
    tf.layers[type](settings as never);
  const refuse = (what: string): never => {
    throw new InputError(
      `${name} has ${what}, which a layers model here cannot hold. Export it to ONNX instead.`,
      { field: 'model' },
    );
  };
  if (copies > 1) refuse(`${copies} copies`);
  const activated = (activation: Activation): unknown =>
    activation === 'leaky-relu'
      ? make('leakyReLU', { alpha: LEAK })
      : make('activation', { activation: NAMES[activation] ?? refuse(`the activation ${activation}`) });

  const weights: [values: Float32Array, shape: number[]][] = [];
  let width = inputs;
  const made = layers.flatMap((layer, k) => {
    if (layer.type === 'activation') return [activated(layer.activation)];
    if (layer.type === 'dropout') return [make('dropout', { rate: layer.share })];
    if (layer.type !== 'dense') return refuse(`a ${layer.type} layer`);
    const { units, activation = 'identity', bias: useBias = true } = layer;
    weights.push([transposed(tensors[`${name}.${k}.weights`], units), [width, units]]);
    if (useBias) weights.push([Float32Array.from(tensors[`${name}.${k}.bias`]), [units]]);
    width = units;
    const linear = make('dense', {
      units,
      useBias,
      activation: NAMES[activation],
      kernelInitializer: 'zeros',
    });
    return NAMES[activation] ? [linear] : [linear, activated(activation)];
  });
  const sequential = tf.sequential({
    layers: [make('inputLayer', { inputShape: [inputs] }), ...made],
  } as never);
  const given = weights.map(
    ([values, shape]) => tf.tensor(values as never, shape as never) as { dispose(): void },
  );
  (sequential as { setWeights(tensors: unknown[]): void }).setWeights(given);
  for (const tensor of given) tensor.dispose();
  return sequential;
}

/** A chain of dense, activation and dropout layers as a model whose one part is `network`. */
export function fromLayersModel({ inputs, outputs, layers: all }: LayersModel): Model<{ network: Network }> {
  const refuse = (fault: string): never => {
    throw new InputError(`${fault} Only a chain of dense, activation and dropout layers converts.`, {
      field: 'model',
    });
  };
  if (inputs?.length !== 1 || inputs[0].shape.length !== 2 || outputs.length !== 1)
    refuse('The model must take one vector and give one.');
  const weights: ArrayLike<number>[] = [];
  let width = inputs[0].shape[1]!;
  let previous: unknown = inputs[0];
  const layers = all
    .filter((layer) => layer.getClassName() !== 'InputLayer')
    .map((layer): Layer => {
      const [type, config] = [layer.getClassName(), layer.getConfig()];
      if (!['Dense', 'Activation', 'LeakyReLU', 'Dropout'].includes(type))
        refuse(`${layer.name} is a ${type} layer.`);
      if (layer.input !== previous) refuse(`${layer.name} does not follow the layer before it.`);
      previous = layer.output;
      if (type === 'Dropout') return dropout(config.rate as number);
      if (type === 'LeakyReLU')
        return config.alpha === LEAK
          ? activate('leaky-relu')
          : refuse(`${layer.name} must have alpha ${LEAK}.`);
      const activation =
        (Object.keys(NAMES) as Activation[]).find((own) => NAMES[own] === config.activation) ??
        refuse(`${layer.name} has the activation ${quote(config.activation)}, which Kolmo lacks.`);
      if (type === 'Activation') return activate(activation);
      const [matrix, ...bias] = layer.getWeights().map((tensor) => tensor.dataSync());
      weights.push(transposed(matrix, width), ...bias);
      width = config.units as number;
      return dense(width, activation, { bias: bias.length > 0 });
    });
  return {
    parts: { network: network({ inputs: inputs[0].shape[1]!, layers }) },
    weights: Float64Array.from(weights.flatMap((values) => Array.from(values))),
  };
}
