// What a learned pricer takes from the model that it stands for.
import { InputError } from '@kolmo/kernel';
import type { Domain } from '@kolmo/surrogates';
import type { Check, OptionModel, PricerOptions, Smiles } from '../model.js';
import { blackConverter } from '../quotes/converter.js';
import { calibrationModel } from '../request.js';

export function optionModel(model: unknown): OptionModel {
  const found = calibrationModel(model);
  if (found.fits !== 'swaptions') return found;
  throw new InputError('A learned pricer is for a model of options, not swaptions.', { field: 'model' });
}

/** The model's best pricer. */
export const accurateOf = (model: OptionModel): Check<Smiles> =>
  model.check ?? { gives: model.gives, pricer: (...given) => model.pricer(...given), tolerance: 1e-4 };

/** Some pricers scale their work by the market's volatility. Where there is no market, they are told this. */
const NOMINAL_VOLATILITY = 0.25;

/** The volatilities of some options at a forward of 1, as a function of the parameters. */
export function volatilitiesBy(
  valuation: Pick<OptionModel, 'gives' | 'pricer'>,
  terms: Pick<Smiles, 'expiry' | 'logStrike'>,
  { seed, ...options }: PricerOptions,
): (x: Float64Array) => Promise<Float64Array> {
  const [forward, volatility] = [1, NOMINAL_VOLATILITY].map((level) => terms.expiry.map(() => level));
  const pricer = valuation.pricer({ ...terms, forward, volatility }, { ...options, seed });
  const convert = blackConverter(terms, options);
  return async (x) => {
    const { values } = await pricer(x, false);
    return valuation.gives === 'volatility' ? values : (await convert('volatility', values)).outputs.result;
  };
}

/** The model with a check by its best pricer, and with bounds that a caller cannot widen beyond `ranges`. */
export function confined<Model>(
  model: OptionModel<string, Model>,
  ranges: Domain,
): OptionModel<string, Model> {
  const parameters = Object.entries(model.parameters).map(([name, range]) => {
    const [lower, upper] = ranges[name] ?? [];
    return [name, lower === undefined ? range : { ...range, lower, upper, usual: undefined }] as const;
  });
  const { hasLocalMinima } = model;
  return {
    gives: 'volatility',
    parameters: Object.fromEntries(parameters),
    pricer: (...given) => model.pricer(...given),
    starts: model.starts?.bind(model),
    hasLocalMinima,
    // A surrogate's own error is far above what a finer search would gain.
    tolerance: 1e-6,
    check: accurateOf(model),
    review: model.review?.bind(model),
    build(values, field) {
      for (const [name, [lower, upper]] of Object.entries(ranges)) {
        if (values[name] >= lower && values[name] <= upper) continue;
        const known = lower === upper ? `be ${lower}` : `lie in [${lower}, ${upper}]`;
        throw new InputError(
          `${field}.${name} must ${known}, as in the surrogate's training, got ${values[name]}.`,
          {
            field: `${field}.${name}`,
          },
        );
      }
      return model.build ? model.build(values, field) : (values as Model);
    },
  };
}
