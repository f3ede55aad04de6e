// The Greeks of a trade that need the grid solved again.
import { spotOf } from '@kolmo/market';
import { processOf } from '@kolmo/sde/engine';
import type { Trade } from '../exact-methods.js';
import { modelInputs } from '../greeks/inputs.js';
import type { Greeks } from '../greeks/names.js';
import { curveSlopeOf, slopeOf, spotGreeksOf, thetaOf } from './grid/greeks.js';
import type { Problem } from './grid/problem.js';
import type { Refinement } from './grid/refine.js';
import { localVolatilityOf } from './local-volatility.js';

/** `grid` is missing at expiry, where nothing but the spot moves the price. */
export async function greeksOf(
  { model, market }: Trade,
  grid: Refinement | undefined,
  wanted: readonly string[],
  pause: () => Promise<void>,
): Promise<{ greeks: Greeks; notes: string[] }> {
  const greeks: Record<string, number> = {};
  const parameters: Record<string, number> = {};
  const notes: string[] = [];
  const measure = async (slope: (grid: Refinement) => number): Promise<number> => {
    await pause();
    return grid ? slope(grid) : 0;
  };
  const volatility = grid?.problem.volatility;
  if (
    grid &&
    typeof volatility === 'object' &&
    volatility.usesSpot &&
    (wanted.includes('delta') || wanted.includes('gamma'))
  ) {
    Object.assign(
      greeks,
      spotGreeksOf(grid, (spot) => localVolatilityOf(model, spot)),
    );
  }
  if (wanted.includes('theta')) greeks.theta = await measure(thetaOf);
  if (wanted.includes('rho')) greeks.rho = await measure((on) => curveSlopeOf(on, 'rate'));
  if (wanted.includes('dividendYield'))
    greeks.dividendYield = await measure((on) => curveSlopeOf(on, 'dividendYield'));
  if (!wanted.includes('vega') && !wanted.includes('parameters')) return { greeks, notes };

  const spot = spotOf(market);
  for (const [name, input] of modelInputs(processOf({ model, market: { spot, rate: market.rate } }))) {
    const isVega = name === 'volatility' || name === 'sigma';
    if (!wanted.includes('parameters') && !isVega) continue;
    if (input.values.length > 1) {
      notes.push(`parameters.${name} is left out, because it is a list.`);
      continue;
    }
    parameters[name] = await measure((on) => {
      const move = (shift: number): Problem | undefined => {
        const moved = input.moved(0, shift);
        return moved && { ...on.problem, volatility: localVolatilityOf(moved.model as typeof model, spot) };
      };
      return slopeOf(on, move, input.values[0]);
    });
    if (isVega) greeks.vega = parameters[name];
  }
  if (wanted.includes('vega') && greeks.vega === undefined) {
    notes.push('There is no vega, because the model has no parameter named volatility or sigma.');
  }
  return { greeks: { ...greeks, parameters }, notes };
}
