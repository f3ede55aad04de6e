// Labels from one set of paths: Longstaff and Schwartz's realised cash flows, or Tsitsiklis and van Roy's values.
import { add, column, defineKernel, div, mul, repeatedRun, seedParameters, select, sub } from '@kolmo/kernel';
import type { Call, Kernel } from '@kolmo/kernel';
import { structureCache } from '@kolmo/sde/engine';
import { checkStorage, DATE, date } from '../paths/states.js';
import { between, everyRegime, inRegime } from '../regimes.js';
import type { Collected } from '../regression/regression.js';
import { mirrorControl } from '../rollout.js';
import { decide, type Rule, unlessEnded } from '../rule.js';
import type { Lessons, Teacher } from './teacher.js';
import { isBridged, type Trails, trailsOf } from './trails.js';

const LATER = 'later cash';

const kernels = /* @__PURE__ */ structureCache<Kernel<string, string>>();

/** One pass over the rows applies the next date's rule, and then collects this date's regression. */
function passKernel(
  lessons: Lessons,
  trails: Trails,
  rule: Rule,
  isRealised: boolean,
): Kernel<string, string> {
  const { chain, regression, controlled } = lessons;
  const { problem } = chain;
  const { now, next, mirror, kept } = trails.formulas();
  const [scene, following] = [chain.sceneOf(now, date()), chain.sceneOf(next, add(date(), 1))];
  const regimes = everyRegime(problem);
  const { actions, worths, pick, value } = decide(problem, rule, following, regimes);
  const estimate = mul(following.discount, value);

  const later = select(following.isLast, 0, column(LATER, regimes.length || undefined));
  const realised = actions.map(({ reward, next: regime, moveTo }, k) =>
    // After an impulse this path is no longer the one that follows.
    moveTo
      ? mul(following.discount, worths[k])
      : add(
          mul(following.discount, reward),
          unlessEnded(
            regime,
            between(problem, (each) => inRegime(later, each)),
          ),
        ),
  );
  let cash = isRealised ? pick(realised) : estimate;
  if (controlled) cash = sub(cash, mirrorControl(chain, rule, mirror, following.date, regimes, estimate));
  const { outputs, sums } = regression.collect(scene, div(cash, scene.discount));
  return defineKernel<string, string>({
    outputs: { ...outputs, ...kept, ...(isRealised && { [LATER]: cash }) },
    sums,
  });
}

export async function alongPaths(lessons: Lessons, paths: number, isRealised: boolean): Promise<Teacher> {
  const { chain, regression, controlled, work } = lessons;
  checkStorage(paths, 2 * chain.problem.regimes);
  const trails = await trailsOf(chain, paths, work);
  const shared = { ...chain.values, ...regression.values, ...seedParameters(work.seed) };
  const nothing = new Float64Array(paths * chain.problem.regimes);
  let later: Record<string, Float64Array> | undefined;
  let runner: { key: string; run: (call: Call) => Promise<Collected> } | undefined;

  async function pass(k: number): Promise<Collected> {
    const rule = regression.rule(k + 1, k + 1);
    if (runner?.key !== rule.key) {
      const key = `${trails.key} ${isRealised} ${controlled} ${regression.key} ${rule.key} ${chain.key}`;
      const kernel = kernels(key, () => passKernel(lessons, trails, rule, isRealised));
      runner = { key: rule.key, run: repeatedRun(kernel, work.options) };
    }
    const { parameters, columns } = trails.call(k, later);
    const call = {
      rows: paths,
      parameters: { ...shared, ...rule.values, ...parameters, [DATE]: k },
      columns: { ...columns, [LATER]: later?.[LATER] ?? nothing },
    };
    const result = await runner.run(call);
    later = result.outputs;
    return result;
  }

  // A bridge starts by drawing the last date.
  if (isBridged(chain)) await pass(chain.dates - 1);
  return async (k) => regression.fit(k, await pass(k));
}
