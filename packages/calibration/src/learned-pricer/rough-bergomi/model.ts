// The rough Bergomi surrogate that ships with the package.
import type { RoughBergomiModel } from '@kolmo/sde';
import { loadSurrogate, type Surrogate } from '@kolmo/surrogates';
import type { Smiles } from '../../model.js';
import {
  checkSettings,
  roughBergomiAt,
  type RoughBergomiSettings,
  simulatedModel,
  type Times,
  withCurve,
} from '../../models/rough-bergomi.js';
import { slicesOf } from '../../models/smiles.js';
import type { LearnedPricer } from '../model.js';
import { type Layout, pointwisePricer, strays } from '../pointwise.js';
import { confined } from '../true-model.js';
import { DOMAIN, smileInputs } from './coordinates.js';

/** The quotes that it takes, by the market's deviations. The domain is wider, since the model's differ a little. */
const QUOTED = { below: 4, above: 2, deviation: 0.8 };

function refusals(smiles: Smiles): (string | undefined)[] {
  const reasons = Array<string | undefined>(smiles.expiry.length);
  const far = `Too far from the money; the surrogate goes ${QUOTED.below} standard deviations below the forward and ${QUOTED.above} above.`;
  const wide = `The volatility at the money times the root of the expiry is over the surrogate's ${QUOTED.deviation}.`;
  for (const { quotes, deviation } of slicesOf(smiles)) {
    for (const i of quotes) {
      const distance = smiles.logStrike[i] / deviation;
      if (deviation > QUOTED.deviation) reasons[i] = wide;
      else if (distance < -QUOTED.below || distance > QUOTED.above) reasons[i] = far;
    }
  }
  return reasons;
}

let shipped: Promise<Surrogate> | undefined;

async function loadShipped(): Promise<Surrogate> {
  const { default: text } = await import('./weights.js');
  return loadSurrogate(Uint8Array.from(atob(text), (character) => character.charCodeAt(0)));
}

type Learned = LearnedPricer<RoughBergomiModel, Surrogate>;

function learnedModel(surrogate: Surrogate, times: Times, settings: RoughBergomiSettings): Learned {
  const truth = simulatedModel(times, settings);
  const inputs = Object.keys(DOMAIN).slice(0, -1);
  const unit = inputs.indexOf('deviation');
  const layout: Layout = {
    inputs,
    strike: 'strike',
    smileAt(x, expiry) {
      const smile = smileInputs(roughBergomiAt(x, times), expiry);
      smile.push(smile[unit]);
      return smile;
    },
    isRelative: true,
  };
  const names = Object.keys(truth.parameters);
  return {
    ...confined(truth, { hurst: DOMAIN.hurst, rho: DOMAIN.rho }),
    pricer: pointwisePricer(surrogate, layout),
    // The simulation's noise is as large as the surrogate's error, so that further rounds would only chase it.
    check: { ...truth.check!, corrections: 1 },
    refuses: refusals,
    review: (parameters, smiles) =>
      strays(
        surrogate,
        layout,
        Float64Array.from(names, (name) => parameters[name]),
        smiles,
      ),
    surrogate,
  };
}

/** As `roughBergomiCalibration`, with a network in the search. `paths` and `steps` are those of the final check. */
export async function learnedRoughBergomi(settings: RoughBergomiSettings = {}): Promise<Learned> {
  checkSettings(settings);
  const surrogate = await (shipped ??= loadShipped());
  return withCurve(settings, (times) => learnedModel(surrogate, times, settings));
}
