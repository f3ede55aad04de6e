import { column, toReal, type Call, type Expr, type Precision, type Value } from '@kolmo/kernel';
import { checkSettings, oneOf } from '@kolmo/kernel/settings';
import { bind } from '../bind.js';
import { networkNamed } from '../named.js';
import type { Model } from '../parts.js';
import { parametersOf } from '../weights.js';
import { model as modelMessage, table } from './messages.js';
import { INPUT, OUTPUT, Translation } from './translate.js';

export interface OnnxOptions {
  /** Default `float32` for a network, which every runtime has. */
  readonly precision?: Precision;
}

export interface OnnxFormula {
  /** The length of a row of the input. */
  readonly inputs: number;
  /** A row of the output. It may use parameters, but no column or loop of its own. */
  readonly formula: (row: Expr) => Value;
  readonly parameters?: Call['parameters'];
  readonly metadata?: Readonly<Record<string, string>>;
}

/** An ONNX file with one table `input` and one table `output`, each of any number of rows. */
export function formulaToOnnx(
  { inputs, formula, parameters, metadata = {} }: OnnxFormula,
  options: OnnxOptions = {},
): Uint8Array<ArrayBuffer> {
  checkSettings('The ONNX export', options, ['precision']);
  const precision = oneOf('precision', options.precision ?? 'float32', ['float32', 'float64']);
  const root = toReal(formula(column(INPUT, inputs)));
  const { nodes, tensors } = new Translation(root, parameters, precision);
  const [input, output] = [table(INPUT, precision, inputs), table(OUTPUT, precision, root.length || 1)];
  return modelMessage({ nodes, tensors, input, output }, metadata);
}

/** One of a model's networks, with dropout off. `part` names it if there are several, and `step` picks among its copies. */
export function networkToOnnx(
  model: Model,
  { part, step, ...options }: OnnxOptions & { readonly part?: string; readonly step?: number } = {},
): Uint8Array<ArrayBuffer> {
  const [name, network] = networkNamed(model, part);
  const formula = (row: Expr): Expr => bind({ [name]: network })[name](row, step);
  return formulaToOnnx({ inputs: network.inputs, formula, parameters: parametersOf(model) }, options);
}
