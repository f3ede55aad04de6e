// A history is a vector state that steps only write into. The backward loop gets its earlier versions by
// undoing those writes, which needs a tape of the overwritten elements alone.
import { loopParts, type Expr } from '../graph/node.js';
import type { Scopes } from '../graph/scopes.js';
import { gather, scatter } from '../graph/vectors.js';
import { BackwardLoop } from './backward-loop.js';
import { Copier, isState, movedValues } from './rebuild.js';
import { stepLimit, type Recorder } from './tape.js';

/** One write of a step: a `scatter`, a `scatterAdd`, or the result of an inner loop that makes some. */
interface Write {
  readonly node: Expr;
  readonly inner?: History;
}

export interface History {
  readonly loop: Expr;
  readonly slot: number;
  /** From the last to the first. */
  readonly writes: readonly Write[];
  readonly state: Expr;
}

export function historyIn(loop: Expr, slot: number): History | undefined {
  const writes: Write[] = [];
  let node = movedValues(loop)[slot];
  while (!isState(node, loop.args[0], slot)) {
    const inner = node.op === 'result' ? historyIn(node.args[0], node.value!) : undefined;
    if (!inner && node.op !== 'scatter' && node.op !== 'scatterAdd') return undefined;
    writes.push({ node, inner });
    node = inner ? loopParts(inner.loop).initial[inner.slot] : node.args[0];
  }
  return writes.length > 0 ? { loop, slot, writes, state: node } : undefined;
}

export const versionsOf = ({ writes, state }: History): Expr[] => [...writes.map(({ node }) => node), state];

/** How many values one step must tape to be undone: a position and an old value for each element written. */
export function undoWidth({ writes }: History): number {
  const widths = writes.map(({ node, inner }) =>
    inner ? stepLimit(inner.loop, Infinity) * undoWidth(inner) : 2 * (node.args[1].length || 1),
  );
  return widths.reduce((a, b) => a + b);
}

/** The values at `step` of the history's versions, given that of the last. */
export function undo(history: History, latest: Expr, step: Expr, recorder: Recorder, scopes: Scopes): Expr[] {
  const recalled = (node: Expr): Expr =>
    scopes.openIndices(node).length > 0 ? recorder.record(node)(step) : node;
  const before = ({ node, inner }: Write, after: Expr): Expr => {
    const [vector, positions] = node.args;
    if (!inner) return scatter(after, recalled(positions), recalled(gather(vector, positions)));
    const backward = new BackwardLoop(inner.loop, scopes, recalled);
    const [state, innerRecorder] = [backward.carry(after), recorder.inside(inner.loop)];
    backward.advance(state, undo(inner, state, backward.step, innerRecorder, scopes).at(-1)!);
    innerRecorder.close();
    const atStep = new Map([[loopParts(history.loop).index, step]]);
    return new Copier(scopes).substitute(backward.results(backward.next), atStep)[0];
  };
  const versions = [latest];
  for (const write of history.writes) versions.push(before(write, versions.at(-1)!));
  return versions;
}
