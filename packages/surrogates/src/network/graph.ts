import { add, mul, stack, sub, gather, matVec } from '@kolmo/kernel';
import { ACTIVATIONS } from '@kolmo/nn';
import type { SurrogateKind } from '../graph.js';
import { networkModel } from './evaluator.js';
import { layersOf, networkOf } from './saved.js';

export const networkKind: SurrogateKind = {
  ...networkModel,
  formula(model, weight) {
    const { hidden, activation, members, ...scaling } = networkOf(model);
    const [centres, scales] = [weight('centres', scaling.centres), weight('scales', scaling.scales)];
    const [level, spread] = [
      weight('level', scaling.level),
      weight('spread', scaling.spread / members.length),
    ];
    const networks = members.map((weights, m) =>
      layersOf(weights, model.domain.length, hidden).map(({ matrix, bias }, k) => ({
        matrix: weight(`matrix${m}_${k}`, matrix),
        bias: weight(`bias${m}_${k}`, bias),
      })),
    );
    return (x) => {
      const standardised = mul(sub(stack(x), centres), scales);
      const outputs = networks.map((layers) =>
        layers.reduce(
          (h, { matrix, bias }, k) => add(matVec(matrix, k > 0 ? ACTIVATIONS[activation](h) : h), bias),
          standardised,
        ),
      );
      return add(
        level,
        mul(
          spread,
          gather(
            outputs.reduce((a, b) => add(a, b)),
            0,
          ),
        ),
      );
    };
  },
};
