import type { ModelFile } from '@kolmo/io/model-file';
import { type ModelSource, openModel } from '@kolmo/io/open-model';
import { validate } from '@kolmo/market';
import * as z from 'zod';
import { anchoredRule } from './hedging/anchored.js';
import { ratioRule } from './hedging/ratio-rule.js';
import { openSurrogateDelta } from './hedging/surrogate-delta.js';
import { Policy, POLICY_KIND } from './policy.js';
import { processFields } from './process.js';
import { formulaRule, formulasOf } from './rules/formula.js';
import { openGreedy } from './rules/greedy.js';
import { NetworkRule, type Actor } from './rules/network.js';
import type { Rule } from './rules/rule.js';
import { View } from './view.js';

const detailsSchema = z.object({
  rule: z.enum(['formula', 'network', 'anchored-network', 'greedy', 'surrogate-delta', 'hedge-ratio']),
  process: z.object(processFields).omit({ goal: true }),
});

function openNetwork(view: View, file: ModelFile): NetworkRule {
  const perObservation = z.array(z.number()).length(view.observations.size);
  const schema = z.object({
    scaling: z.object({
      centres: perObservation,
      scales: perObservation,
      parts: z.object({ actor: z.custom<Actor['parts']['actor']>() }),
    }),
    tensors: z.object({ weights: z.object({ data: z.instanceof(Float64Array) }) }),
  });
  const {
    scaling: { parts, ...scaling },
    tensors,
  } = validate(schema, file);
  return new NetworkRule(view, { parts, weights: tensors.weights.data }, scaling);
}

const OPENERS: Readonly<Record<string, (view: View, file: ModelFile) => Rule | Promise<Rule>>> = {
  formula: (view, { scaling }) => formulaRule(view, scaling, 'policy'),
  network: openNetwork,
  'anchored-network': (view, file) =>
    anchoredRule(
      openNetwork(view, file),
      formulasOf((file.scaling as { anchor?: unknown }).anchor, 'anchor'),
    ),
  greedy: openGreedy,
  'surrogate-delta': openSurrogateDelta,
  'hedge-ratio': (view, file) => ratioRule(openNetwork(view, file)),
};

/** Reads a saved policy from its bytes or, in Node, from a path. */
export function loadPolicy(source: ModelSource): Promise<Policy> {
  return openModel(source, [POLICY_KIND], 'a control policy', async (file) => {
    const details = validate(detailsSchema, file.details);
    const view = new View(details.process);
    const rule = await OPENERS[details.rule](view, file);
    rule.at(0);
    return new Policy(view, rule);
  });
}
