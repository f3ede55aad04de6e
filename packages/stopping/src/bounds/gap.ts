// Sizes the nested simulation of the upper bound.
import type { Chain } from '../paths/chain.js';
import type { Rule } from '../rule.js';
import type { DualSettings } from '../settings.js';
import { checkWork, partOf, type Work } from '../work.js';
import { dualityGap, type DualityGap } from './dual.js';
import { pathWork } from './lower.js';
import { isOneStep } from './one-step.js';

const FIRST = { outerPaths: 256, innerPaths: 128 };
const FIRST_ONE_STEP = { outerPaths: 64, innerPaths: 64 };
const FEWEST_OUTER_PATHS = 32;
const MOST_OUTER_PATHS = 4096;
/** Far out of the money, the outer paths may miss the decisions and show no gap. Those that have none cost little. */
const RARE = { fewestChoosing: 32, mostOuterPaths: 2 ** 16 };
/** Counted as if no inner path ended early. */
const MOST_OPERATIONS = 4e11;
/** A gap that falls by less than this with four times the inner paths is the rule's own. */
const FALL = 0.75;

/**
 * Noise in the inner paths only widens the gap. So they are quadrupled while it is above `aim` and still falls, and
 * then the outer paths are while its own error is large beside the aim. Sizes that the caller gives stay as they are.
 */
export async function gapWithin(
  chain: Chain,
  rule: Rule,
  settings: DualSettings,
  aim: number,
  work: Work,
): Promise<DualityGap> {
  const isShort = isOneStep(chain, rule, settings);
  const innerDates = isShort ? 1 : chain.dates / 2;
  const perPair = pathWork(chain, rule, settings) * chain.problem.regimes * innerDates;
  const affordable = MOST_OPERATIONS / perPair;
  const first = isShort ? FIRST_ONE_STEP : FIRST;
  const { innerPaths = first.innerPaths } = settings;
  const fitting = Math.max(Math.floor(affordable / (4 * innerPaths)), FEWEST_OUTER_PATHS);
  const { outerPaths = Math.min(first.outerPaths, fitting) } = settings;
  checkWork(outerPaths * innerPaths * perPair, 'outerPaths');
  let done = 0;
  const measure = (sizes: Pick<DualityGap, 'outerPaths' | 'innerPaths'>): Promise<DualityGap> =>
    dualityGap(chain, rule, { ...settings, ...sizes }, partOf(work, done, (done += (1 - done) / 2)));
  const canGrow = (gap: DualityGap): boolean => 4 * gap.outerPaths * gap.innerPaths <= affordable;

  let gap = await measure({ outerPaths, innerPaths });
  const isRare = (): boolean => gap.choosing < RARE.fewestChoosing && gap.outerPaths < RARE.mostOuterPaths;
  while (!settings.outerPaths && chain.dates > 1 && isRare() && canGrow(gap)) {
    gap = await measure({ ...gap, outerPaths: 4 * gap.outerPaths });
  }
  for (
    let before = Infinity;
    !settings.innerPaths && gap.value > aim && gap.value < FALL * before && canGrow(gap);
  ) {
    before = gap.value;
    gap = await measure({ ...gap, innerPaths: 4 * gap.innerPaths });
  }
  const isUnsure = (): boolean => gap.standardError > Math.max(aim, gap.value) / 4;
  while (!settings.outerPaths && isUnsure() && gap.outerPaths < MOST_OUTER_PATHS && canGrow(gap)) {
    gap = await measure({ ...gap, outerPaths: 4 * gap.outerPaths });
  }
  return gap;
}
