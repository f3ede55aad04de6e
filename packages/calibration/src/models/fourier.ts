import { type CharacteristicFunction, FourierGrid } from '@kolmo/pricing';
import type { OptionModel } from '../model.js';

/** Relative to each price: far below any spread. */
const TOLERANCE = 1e-7;

/**
 * The `pricer` of a model whose `parameters` are in the order of its characteristic function's. Parameters at which
 * the integral needs more than `mostNodes` terms are turned down.
 */
export const fourierPricer =
  (characteristic: CharacteristicFunction, mostNodes?: number): OptionModel['pricer'] =>
  ({ expiry, logStrike }, { seed: _, ...options }) => {
    const grid = new FourierGrid(characteristic, {
      expiry,
      logStrike,
      slopes: 'parameters',
      tolerance: TOLERANCE,
      mostNodes,
    });
    return (parameters) => grid.evaluate(parameters, options);
  };
