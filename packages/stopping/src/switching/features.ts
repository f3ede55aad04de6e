import { elementsOf } from '@kolmo/kernel';
import type { Expr } from '@kolmo/kernel';
import type { Feature, Scene } from '../problem.js';
import { distinctVariables } from '../regression/inputs.js';

const MOST_DRIVERS = 2;

/** What drives the choice, such as a spread or a price, and then the states. Those that repeat others are dropped later. */
export const controlFeatures = ({ variables }: Scene, drivers: readonly Expr[]): Feature[] => [
  ...drivers.slice(0, MOST_DRIVERS).map((value) => ({ value })),
  ...distinctVariables(variables).flatMap(([, state]) =>
    elementsOf(state).map((value) => ({ value, cost: 2 })),
  ),
];
