// Deep hedging (Buehler, Gonon, Teichmann and Wood, 2019): one network, trained by the gradient of the risk.
import { abs, add, broadcast, column, div, dot, loop, mul, parameter, slice, square } from '@kolmo/kernel';
import { sub, tanh, type Expr, type Runtime } from '@kolmo/kernel';
import { pauser } from '@kolmo/kernel/pause';
import { mean } from '@kolmo/math';
import { cosine, defineObjective, initialWeights, Trainer, variable, type BoundNetwork } from '@kolmo/nn';
import * as z from 'zod';
import { shaped } from '../layout.js';
import { Policy } from '../policy.js';
import { riskLoss } from '../risk.js';
import type { Formulas } from '../rules/formula.js';
import { controlsOf, inputsOf, networkFor, NetworkRule, scalingValues } from '../rules/network.js';
import { networkFields } from '../solvers/task.js';
import type { View } from '../view.js';
import { anchorAt, anchoredRule } from './anchored.js';
import { lossesOf } from './backtest.js';
import { deltaPositions, sharesIn } from './baselines.js';
import type { Book } from './book.js';
import { framing } from './pilot.js';
import type { HedgeRisk } from './problem.js';
import { FIRST_TRAINING_PATH, strideOf, type Block, type Recorder } from './tape.js';

export const deepSchema = z.strictObject({
  type: z.literal('deep').optional(),
  ...networkFields,
  /** Numbers that the network passes on to itself from date to date. */
  memory: z.int().min(0).max(64).optional(),
});
export type DeepMethod = z.output<typeof deepSchema>;

export interface Training {
  readonly recorder: Recorder;
  readonly pilot: Block;
  /** The size of the amounts at stake. */
  readonly spread: number;
  readonly seed: number;
  readonly report: (done: number, total: number) => void;
}

const HISTORY_POINTS = 20;
/** A batch should hold about this many paths of the tail that CVaR averages. */
const TAIL_PATHS = 10;

const batchFor = (risk: HedgeRisk): number =>
  risk.type === 'cvar' ? Math.min(256 * Math.ceil(TAIL_PATHS / (1 - risk.level) / 256), 4096) : 256;

/** Delta is close to the hedge of least variance, and a network that starts from nothing may not get as close. */
export const anchorOf = (book: Book): Formulas | undefined =>
  book.problem.risk.type === 'quadratic' && book.greeks && sharesIn(book) ? deltaPositions(book) : undefined;

/** What `Account` computes, as a formula that has a gradient. */
function pathCost(book: Book, view: View, actor: BoundNetwork, anchor?: Formulas): Expr {
  const { rebalances } = book.problem;
  const [known, count, stride] = [book.states.size, book.positions.size, strideOf(book)];
  const remembered = view.controls.size - count;
  const { length } = view.state.entries.find(({ name }) => name === 'held')!;
  const dates = column('dates', rebalances * stride);
  const end = loop({
    count: rebalances,
    state: { held: broadcast(0, count), profit: 0, memory: remembered ? broadcast(0, remembered) : 0 },
    step({ held, profit, memory }, k) {
      const today = slice(dates, mul(k, stride), stride);
      const state = { ...book.states.unpack(today), held: shaped(held, length, 'held'), profit, memory };
      const outputs = actor(inputsOf(view, view.clock(k).t, view.observe(k, state), 'policy'));
      const chosen = add(controlsOf(view, outputs), anchor ? anchorAt(view, anchor, k, state) : 0);
      const positions = slice(chosen, 0, count);
      const fees = dot(slice(today, known, count), abs(sub(positions, held)));
      return {
        held: positions,
        profit: sub(add(profit, dot(positions, slice(today, known + count, count))), fees),
        memory: remembered ? tanh(slice(chosen, count, remembered)) : memory,
      };
    },
  });
  return sub(add(column('owed'), dot(column('closing', count), abs(end.held))), end.profit);
}

/** `history` is the mean risk of the batches, over each twentieth of the training. */
export async function trainHedge(
  { recorder, pilot, spread, seed, report }: Training,
  method: DeepMethod,
): Promise<{ policy: Policy; history: number[]; runtime: Runtime }> {
  const { book, options } = recorder;
  const { risk } = book.problem;
  const { iterations = 2000, batch = batchFor(risk), rate = 0.02, memory = 0 } = method;
  const { view, scaling } = await framing(book, pilot, { memory, spread }, options);
  const anchor = anchorOf(book);
  const parts = { actor: networkFor(view, view.controls.size, method) };
  const objective = defineObjective({
    parts: { ...parts, shift: variable({ rate: 3 }) },
    loss({ actor, shift }) {
      const [cost, unit] = [pathCost(book, view, actor, anchor), parameter('spread')];
      const level = add(parameter('level'), mul(unit, shift));
      if (risk.type === 'quadratic')
        return { loss: square(div(sub(cost, level), unit)), risk: square(sub(cost, level)) };
      const loss = riskLoss(risk, cost, level);
      return { loss: div(loss, unit), risk: loss };
    },
  });
  const first = initialWeights(parts, seed);
  const start = new Float64Array(objective.size);
  start.set(first);
  const schedule = { steps: iterations, rate: cosine(rate), beta2: 0.99, clip: 1 };
  const trainer = new Trainer(objective, { ...options, ...schedule, seed, start });
  const { level } = lossesOf(
    risk,
    pilot.tape.owed.map((owed) => -owed),
  );
  const parameters = { ...view.values, ...scalingValues(scaling, 'policy'), spread, level };

  const risks = new Float64Array(iterations);
  const pause = pauser(options.signal);
  const blocks = recorder.simulate(seed, FIRST_TRAINING_PATH + pilot.rows, iterations * batch, batch);
  let done = 0;
  for await (const { rows, tape } of blocks) {
    const [before, end] = [done, done + rows / batch];
    const columns = (step: number): Record<string, Float64Array> =>
      Object.fromEntries(
        Object.entries(tape).map(([name, all]) => {
          const length = (all.length / rows) * batch;
          return [name, all.subarray((step - before) * length, (step - before + 1) * length)];
        }),
      );
    while (done < end) {
      for (const { metrics } of await trainer.advance({ rows: batch, columns, parameters }, end - done))
        risks[done++] = metrics.risk;
      report(done, iterations);
      await pause();
    }
  }
  const span = Math.ceil(iterations / HISTORY_POINTS);
  const history = Array.from({ length: Math.ceil(iterations / span) }, (_, i) =>
    mean(risks.subarray(i * span, (i + 1) * span)),
  );
  const network = new NetworkRule(view, { parts, weights: trainer.weights.slice(0, first.length) }, scaling);
  return {
    policy: new Policy(view, anchor ? anchoredRule(network, anchor) : network),
    history,
    runtime: trainer.runtime!,
  };
}
