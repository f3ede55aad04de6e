// The Greeks that were asked for, as the inputs to move.
import type { Process } from '@kolmo/sde/engine';
import { type Input, marketInputs, modelInputs, shaped } from './inputs.js';
import { chosenGreeks, type GreekChoice, type Greeks } from './names.js';

/** One entry of the result. Those with one `source` share their estimates. */
export interface Wanted {
  readonly path: readonly [string] | readonly ['parameters', string];
  readonly input: Input;
  readonly source: Input | 'gamma' | 'theta';
  readonly factor?: number;
}

export function wantedGreeks(process: Process, choice: GreekChoice, notes: string[]): Wanted[] {
  const { spot, rate, dividendYield } = marketInputs(process);
  const parameters = modelInputs(process);
  const by = (input: Input, ...path: Wanted['path']): Wanted => ({ path, input, source: input });
  const vega = (): Wanted[] => {
    const volatility =
      parameters.get('volatility') ??
      parameters.get('sigma') ??
      (process.model.type === 'sabr' ? parameters.get('alpha') : undefined);
    const variance = parameters.get('v0') ?? parameters.get('forwardVariance');
    if (volatility) return [by(volatility, 'vega')];
    if (variance?.shape === 'number')
      return [{ ...by(variance, 'vega'), factor: 2 * Math.sqrt(variance.values[0]) }];
    notes.push('There is no vega, because the model has no parameter named volatility, sigma or v0.');
    return [];
  };
  const entries = {
    delta: () => [by(spot, 'delta')],
    gamma: (): Wanted[] => [{ path: ['gamma'], input: spot, source: 'gamma' }],
    vega,
    theta: (): Wanted[] => [{ path: ['theta'], input: rate, source: 'theta' }],
    rho: () => [by(rate, 'rho')],
    dividendYield: () => [by(dividendYield, 'dividendYield')],
    parameters: () => [...parameters].map(([name, input]) => by(input, 'parameters', name)),
  };
  return chosenGreeks(choice).flatMap((name) => entries[name]());
}

export function collectGreeks(
  wanted: readonly Wanted[],
  read: (entry: Wanted, element: number) => number,
): Greeks {
  const greeks: Record<string, unknown> = {};
  for (const entry of wanted) {
    const value = shaped(entry.input, (element) => (entry.factor ?? 1) * read(entry, element));
    const [name, parameter] = entry.path;
    greeks[name] = parameter === undefined ? value : { ...(greeks[name] as object), [parameter]: value };
  }
  return greeks;
}
