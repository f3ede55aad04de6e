import { gather, type Expr } from '@kolmo/kernel';
import { formulaToOnnx, type OnnxOptions } from '@kolmo/nn/onnx';
import { byName } from './domain.js';
import type { Surrogate } from './surrogate.js';

export type { OnnxOptions };

/**
 * An ONNX file that takes rows of the surrogate's inputs, in their order and their own units, and gives its value.
 * Outside the domain the value is NaN. Its numbers are float64 unless asked, so that the measured error holds.
 */
export function toOnnx<Name extends string>(
  surrogate: Surrogate<Name>,
  options: OnnxOptions = {},
): Uint8Array<ArrayBuffer> {
  const { inputs, domain, validation } = surrogate;
  const graph = surrogate.toGraph('surrogate');
  const facts = Object.entries({ inputs, domain, ...(validation && { validation }) });
  return formulaToOnnx(
    {
      inputs: inputs.length,
      formula: (row: Expr) => graph.predict(byName(inputs, (i) => gather(row, i))),
      parameters: graph.parameters,
      metadata: Object.fromEntries(facts.map(([key, value]) => [`kolmo.${key}`, JSON.stringify(value)])),
    },
    { ...options, precision: options.precision ?? 'float64' },
  );
}
