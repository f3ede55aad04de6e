// Gives the backward step the values of the forward step.
import { add } from '../graph/arithmetic.js';
import { loopParts, type Expr } from '../graph/node.js';
import type { Analysis } from './analysis.js';
import type { BackwardLoop } from './backward-loop.js';
import { historyIn, undo, undoWidth, versionsOf, type History } from './history.js';
import { movedValues, resultOf } from './rebuild.js';
import { TapePlanner, widthOf } from './tape-plan.js';
import type { Recorder } from './tape.js';

/** The histories that the backward step reads, if undoing them takes less tape than doing without. */
function worthUndoing(loop: Expr, planner: TapePlanner): History[] {
  const histories = loopParts(loop).initial.flatMap((_, slot) => historyIn(loop, slot) ?? []);
  if (histories.length === 0) return [];
  const free = new Set(histories.flatMap(versionsOf));
  const kept = planner.kept(free);
  const read = histories.filter((history) => versionsOf(history).some((version) => kept.includes(version)));
  const taped = widthOf(kept.filter((node) => !free.has(node)));
  return read.reduce((width, history) => width + undoWidth(history), taped) < widthOf(planner.kept())
    ? read
    : [];
}

/** What stands for the nodes of `loop` in the next values of `backward`. Those left out are computed again. */
export function recall(
  loop: Expr,
  backward: BackwardLoop,
  recorder: Recorder,
  { scopes, perRow }: Analysis,
): Map<Expr, Expr> {
  const { index, initial } = loopParts(loop);
  const { step } = backward;
  const planner = new TapePlanner(loop, backward.next, scopes, perRow);
  const undone = new Map<Expr, Expr>();
  for (const history of worthUndoing(loop, planner)) {
    const latest = backward.carry(resultOf(loop, history.slot));
    const versions = undo(history, latest, step, recorder, scopes);
    versionsOf(history).forEach((version, k) => undone.set(version, versions[k]));
    backward.advance(latest, versions.at(-1)!);
  }

  // The tape of a state holds its next value too, one entry later.
  const moved = movedValues(loop);
  const states = planner
    .kept(new Set(undone.keys()))
    .filter((node) => node.op === 'state' && !undone.has(node));
  const kept = planner.kept(
    new Set([...undone.keys(), ...states, ...states.map(({ value }) => moved[value!])]),
  );
  const values = new Map([[index, step], ...undone]);
  for (const state of states) {
    const next = moved[state.value!];
    if (next === state || ![state, next].every((node) => kept.includes(node) && !values.has(node))) continue;
    const playback = recorder.record(next, initial[state.value!]);
    values.set(state, playback(step)).set(next, playback(add(step, 1)));
  }
  for (const node of kept) if (!values.has(node)) values.set(node, recorder.record(node)(step));
  return values;
}
