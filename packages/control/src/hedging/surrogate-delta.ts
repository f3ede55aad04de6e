// A rule that holds the derivative of a learned price by the asset.
import { gradient, mul, toExpr } from '@kolmo/kernel';
import type { ModelFile } from '@kolmo/io/model-file';
import { refuse } from '@kolmo/kernel/errors';
import { validate } from '@kolmo/market';
import { formulaSchema } from '@kolmo/sde/engine';
import { loadSurrogate, type Surrogate } from '@kolmo/surrogates';
import * as z from 'zod';
import { decisionKernel, type Rule } from '../rules/rule.js';
import type { View } from '../view.js';

const termsSchema = z.object({
  inputs: z.record(z.string(), formulaSchema),
  asset: z.string(),
  shares: z.string(),
  sold: z.number(),
});

export function surrogateDeltaRule(view: View, surrogate: Surrogate, given: unknown): Rule {
  const terms = validate(termsSchema, given);
  view.state.checkNames({ [terms.asset]: 0 }, 'asset', 'states');
  if (!(surrogate?.derivativeOrder > 0)) refuse('surrogate', 'must be a surrogate that has a gradient');
  const graph = surrogate.toGraph('price');
  const kernel = decisionKernel(view, (k, state) => {
    const point = Object.entries(terms.inputs).map(
      ([name, text]) => [name, view.known(text, k, state, `inputs.${name}`)] as const,
    );
    const delta = gradient(graph.predict(Object.fromEntries(point)), state[terms.asset]).gradient;
    const positions = view.controls.entries.map(
      ({ name }) => [name, name === terms.shares ? mul(terms.sold, delta) : toExpr(0)] as const,
    );
    return view.controls.pack(Object.fromEntries(positions));
  });
  return {
    type: 'surrogate-delta',
    advice: "The path left the surrogate's domain: fit the surrogate on a wider one",
    at: () => ({ kernel, parameters: graph.parameters }),
    saved() {
      const data = surrogate.toBytes();
      return { scaling: terms, tensors: { surrogate: { shape: [data.length], data } } };
    },
  };
}

export async function openSurrogateDelta(view: View, { scaling, tensors }: ModelFile): Promise<Rule> {
  const data = tensors.surrogate?.data;
  if (!(data instanceof Uint8Array)) refuse('surrogate', 'is missing');
  return surrogateDeltaRule(view, await loadSurrogate(data), scaling);
}
