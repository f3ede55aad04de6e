// Gives the backward step the forward step's values: from tapes, or by undoing the writes to a history.
import { add } from '../graph/arithmetic.js';
import { loopParts, type Expr } from '../graph/node.js';
import { gather, scatter } from '../graph/vectors.js';
import { isState, resultOf } from './rebuild.js';
import { widthOf, type TapePlanner } from './tape-plan.js';
import type { Recorder } from './tape.js';

export interface Recall {
  readonly loop: Expr;
  /** Each slot's next value on a row that takes the step. */
  readonly moved: readonly Expr[];
  readonly planner: TapePlanner;
  readonly recorder: Recorder;
  /** The forward step that the backward step undoes. */
  readonly step: Expr;
  /** Adds a state to the backward loop. */
  readonly carry: (initial: Expr, next: (state: Expr) => Expr) => void;
}

/** A state that a step only writes into, and its versions from the last write back to the state itself. */
interface History {
  readonly slot: number;
  readonly versions: readonly Expr[];
}

function historiesOf({ loop, moved }: Recall): History[] {
  return moved.flatMap((last, slot) => {
    const versions = [last];
    while (['scatter', 'scatterAdd'].includes(versions.at(-1)!.op)) versions.push(versions.at(-1)!.args[0]);
    return isState(versions.at(-1)!, loop.args[0], slot) && versions.length > 1 ? [{ slot, versions }] : [];
  });
}

const writtenPositions = ({ versions }: History): Expr[] => versions.slice(0, -1).map(({ args }) => args[1]);

function rewind(history: History, { loop, recorder, step, carry }: Recall, values: Map<Expr, Expr>): void {
  carry(resultOf(loop, history.slot), (latest) => {
    let vector = latest;
    for (const version of history.versions) {
      values.set(version, vector);
      if (version.op === 'state') break;
      const [before, positions] = version.args;
      vector = scatter(
        vector,
        recorder.record(positions)(step),
        recorder.record(gather(before, positions))(step),
      );
    }
    return vector;
  });
}

/** What stands for the forward nodes in the backward step. Those left out are computed again. */
export function recall(context: Recall): Map<Expr, Expr> {
  const { loop, moved, planner, recorder, step } = context;
  const { index, initial } = loopParts(loop);
  const values = new Map([[index, step]]);

  let kept = planner.kept();
  const histories = historiesOf(context);
  let free = new Set(histories.flatMap(({ versions }) => versions));
  const alternative = free.size > 0 ? planner.kept(free) : kept;
  const read = histories.filter(({ versions }) => versions.some((version) => alternative.includes(version)));
  const width =
    widthOf(alternative.filter((node) => !free.has(node))) + 2 * widthOf(read.flatMap(writtenPositions));
  const rewound = width < widthOf(kept) ? read : [];
  for (const history of rewound) rewind(history, context, values);
  free = new Set(rewound.flatMap(({ versions }) => versions));
  if (rewound.length > 0) kept = alternative;

  // The tape of a state holds its next value too, one entry later.
  const states = kept.filter((node) => node.op === 'state' && !free.has(node));
  if (states.length > 0)
    kept = planner.kept(new Set([...free, ...states, ...states.map(({ value }) => moved[value!])]));
  for (const state of states) {
    const next = moved[state.value!];
    if (![state, next].every((node) => kept.includes(node) && !values.has(node)) || next === state) continue;
    const playback = recorder.record(next, initial[state.value!]);
    values.set(state, playback(step)).set(next, playback(add(step, 1)));
  }
  for (const node of kept) if (!values.has(node)) values.set(node, recorder.record(node)(step));
  return values;
}
