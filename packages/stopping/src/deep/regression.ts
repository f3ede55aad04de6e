// A network for each date as the regression of the backward recursion. Each starts from the next date's weights.
import { add, constant, gt, InputError, iota, lookup, max, min, mul, select, stack } from '@kolmo/kernel';
import { sub, toReal, type Expr } from '@kolmo/kernel';
import { pauser } from '@kolmo/kernel/pause';
import { bind, cosine, layoutOf, type Objective, parametersOf, tensorsOf, Trainer } from '@kolmo/nn';
import { structureCache } from '@kolmo/sde/engine';
import type { Chain } from '../paths/chain.js';
import { date as anyDate } from '../paths/states.js';
import { type DecisionProblem, ENDED, type Scene } from '../problem.js';
import { notFinite, type Pilot } from '../regression/pilot.js';
import type { Regression } from '../regression/regression.js';
import type { Rule } from '../rule.js';
import type { Work } from '../work.js';
import { type Networks, networksOf, objectiveOf, timingValue } from './networks.js';

export interface Course {
  readonly isBoundary: boolean;
  readonly hidden: readonly number[];
  /** On each date. */
  readonly steps: number;
  readonly batch: number;
  readonly rate: number;
}

/** In deviations. Beyond it a network keeps its value, rather than follow a slope that no row checked. */
const REACH = 6;
/** How wide the band of soft decisions is, as a share of the timing value's size, at a date's first and last step. */
const WIDTH = { first: 0.2, last: 0.03 };
/** The date that is fitted first starts from nothing, so it takes this many more steps. */
const COLD_STEPS = 1000;

const objectives = /* @__PURE__ */ structureCache<Objective<Networks>>();

export function isStopping(chain: Chain): boolean {
  const { problem } = chain;
  const actions = problem.actions(chain.sceneOf(chain.today(), anyDate()), constant(0));
  const isHoldOrStop = actions.length === 2 && actions[0].next !== ENDED && actions[1].next === ENDED;
  return isHoldOrStop && problem.regimes === 1 && !actions[0].moveTo;
}

export function checkStopping(chain: Chain, algorithm: string): void {
  if (isStopping(chain)) return;
  const message = `algorithm ${algorithm} takes only a choice between holding and stopping. For this problem, leave it out and give "network" as the learner.`;
  throw new InputError(message, { field: 'algorithm' });
}

/** Whether there is a choice, and the value of continuing at which its two actions are worth the same. */
function choiceAt(problem: DecisionProblem, scene: Scene): { hasChoice: Expr; breakEven: Expr } {
  const [hold, stop] = problem.actions(scene, constant(0));
  const hasChoice = problem.hasChoice?.(scene) ?? gt(1, 0);
  return { hasChoice, breakEven: select(hasChoice, sub(stop.reward, hold.reward), 0) };
}

/** Divides the rows with a choice, and those without, by their root mean square. */
function normalise(earned: Float64Array, hasChoice: Float64Array): { scaled: Float64Array; sizes: number[] } {
  const [counts, squares] = [new Float64Array(2), new Float64Array(2)];
  for (let row = 0; row < earned.length; row++) {
    counts[hasChoice[row]]++;
    squares[hasChoice[row]] += earned[row] ** 2;
  }
  const sizes = [0, 1].map((piece) => Math.sqrt(squares[piece] / (counts[piece] || 1)));
  if (!sizes.every(Number.isFinite)) throw notFinite('A reward');
  return { scaled: earned.map((value, row) => value / (sizes[hasChoice[row]] || 1)), sizes };
}

export function neuralRegression(
  problem: DecisionProblem,
  { inputs, costs, scales, values: shared }: Pilot,
  { isBoundary, hidden, steps, batch, rate }: Course,
  { seed, options }: Work,
): Regression {
  const [dates, count] = [problem.times.length, costs.length];
  const shape = { inputs: count, hidden, isBoundary };
  const objective = objectives(JSON.stringify(shape), () => objectiveOf(shape));
  const parts = networksOf(shape, dates);
  const model = { parts, weights: new Float64Array(layoutOf(parts).size) };
  const sizes = new Float64Array(2 * dates);
  const schedule = cosine(rate, { end: rate / 100, warmup: 0.05 });
  let present = { step: 0, steps };
  // One trainer for all dates carries the weights and Adam's moments from each to the one before.
  const trainer = new Trainer(objective, {
    ...options,
    seed,
    rate: () => schedule(present.step, present.steps),
  });
  const pause = pauser(options.signal);

  function standardised(scene: Scene, hasChoice: Expr): Expr {
    const [mean, scale] = [0, 1].map((part) => {
      const [own, other] = [0, 1].map((piece) =>
        lookup('rule.scales', add(mul(scene.date, 4 * count), mul(2, iota(count)), 2 * piece * count + part)),
      );
      return select(hasChoice, own, other);
    });
    const x = stack(inputs.at(scene).map(({ value }) => value));
    return min(max(mul(sub(x, mean), scale), -REACH), REACH);
  }

  const key = `neural ${JSON.stringify(shape)} ${dates} ${inputs.key}`;
  const values = { ...shared, 'rule.scales': scales };
  const rule: Rule = {
    key,
    values: { ...values, 'rule.sizes': sizes, ...parametersOf(model, 'rule') },
    isEverywhere: true,
    continuation(scene) {
      const { hasChoice, breakEven } = choiceAt(problem, scene);
      const timing = timingValue(bind(parts, 'rule'), standardised(scene, hasChoice), hasChoice, scene.date);
      const [without, own] = [0, 1].map((piece) => lookup('rule.sizes', add(mul(2, scene.date), piece)));
      return () => add(breakEven, mul(select(hasChoice, own, without), timing));
    },
  };

  return {
    key,
    values,
    collect(scene, labels) {
      const { hasChoice, breakEven } = choiceAt(problem, scene);
      const earned = sub(labels, breakEven);
      return { outputs: { inputs: standardised(scene, hasChoice), hasChoice: toReal(hasChoice), earned } };
    },
    async fit(date, { outputs }) {
      const found = normalise(outputs.earned, outputs.hasChoice);
      const rows = Math.min(batch, found.scaled.length);
      const batches = Math.floor(found.scaled.length / rows);
      present = { step: 0, steps: trainer.state.step === 0 ? steps + COLD_STEPS : steps };
      for (; present.step < present.steps; present.step++) {
        // The paths are independent, so they need no shuffle.
        const first = (trainer.state.step % batches) * rows;
        const columns = {
          inputs: outputs.inputs.subarray(first * count, (first + rows) * count),
          hasChoice: outputs.hasChoice.subarray(first, first + rows),
          earned: found.scaled.subarray(first, first + rows),
        };
        const width = WIDTH.first * (WIDTH.last / WIDTH.first) ** (present.step / present.steps);
        await trainer.step({ rows, columns, parameters: { width } });
        await pause();
      }
      sizes.set(found.sizes, 2 * date);
      const kept = tensorsOf(model);
      for (const [name, tensor] of Object.entries(tensorsOf(trainer)))
        kept[name].set(tensor, date * tensor.length);
    },
    rule: () => rule,
  };
}
