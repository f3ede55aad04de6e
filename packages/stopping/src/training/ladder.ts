// What the default tries, in turn, while the bounds of its first polynomial stay apart.
import { isStopping } from '../deep/regression.js';
import type { Chain } from '../paths/chain.js';
import type { TrainingSettings } from '../settings.js';
import { WIDE } from '../solution.js';
import { DEFAULT_TERMS, defaultTrainingPaths } from './recursion.js';

export interface Rung {
  readonly fit: TrainingSettings;
  /** It is tried if the gap is over this share of the price. */
  readonly gap: number;
  /** It is kept if it earns this many standard errors more. */
  readonly lead: number;
}

/** On fewer training paths than this, a larger fit would only follow their noise. */
const FEWEST_PATHS = 2 ** 14;

export function rungsFor(chain: Chain, { trainingPaths }: TrainingSettings): Rung[] {
  if (trainingPaths !== undefined && trainingPaths < FEWEST_PATHS) return [];
  const richer = {
    terms: 4 * DEFAULT_TERMS,
    trainingPaths: trainingPaths ?? 3 * defaultTrainingPaths(chain, {}),
  };
  const polynomial = { fit: richer, gap: WIDE / 4, lead: 0 };
  // A network is slower and its inner paths are noisier, so a tie goes to the polynomial.
  const network = { fit: { algorithm: 'deep-stopping' }, gap: WIDE, lead: 1 } as const;
  return isStopping(chain) ? [polynomial, network] : [polynomial];
}
