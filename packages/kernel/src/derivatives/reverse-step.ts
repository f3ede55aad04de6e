// One loop in reverse: the adjoints of its states run backward, and those of its captures add up.
import { or } from '../graph/arithmetic.js';
import { constant, isConstant, loopParts, type Expr } from '../graph/node.js';
import { postorder } from '../graph/walk.js';
import { Adjoints } from './adjoints.js';
import { BackwardLoop } from './backward-loop.js';
import type { Analysis } from './analysis.js';
import { movedValues } from './rebuild.js';
import {
  both,
  commonTo,
  holds,
  scalarsOf,
  settle,
  termOf,
  without,
  zeros,
  type Mask,
  type Term,
} from './terms.js';

/** The state of the backward loop that holds an adjoint, and the one that is false while it is surely zero. */
export interface Carried {
  readonly value: Expr;
  readonly live?: Expr;
}

export interface Request {
  readonly loop: Expr;
  /** The adjoints of the results, by slot. */
  readonly seeds: ReadonlyMap<number, Term>;
  /** Inside another backward loop, its adjoints: the totals of captures go on from there, in place. */
  readonly around?: Adjoints;
}

const liveness = (term: Term | undefined, given: Mask = []): Expr =>
  term ? holds(without(scalarsOf(term.where), given)) : constant(false);

export class ReverseStep {
  readonly backward: BackwardLoop;
  readonly adjoints: Adjoints;
  private readonly moved: readonly Expr[];
  /** Where any result matters. The loop runs as if everywhere, and what it gives back is masked. */
  readonly common: Mask;
  readonly slots = new Map<number, Carried>();
  readonly captures = new Map<Expr, Carried>();

  constructor(
    private readonly request: Request,
    private readonly analysis: Analysis,
  ) {
    const { loop, seeds, around } = request;
    const { scopes, activity } = analysis;
    const { guard, initial } = loopParts(loop);
    const backward = (this.backward = new BackwardLoop(loop, scopes));
    this.moved = movedValues(loop);
    this.common = scalarsOf(commonTo([...seeds.values()].map(({ where }) => where)));

    const captures = scopes.bodyOf(loop).captures.filter((node) => activity.has(node));
    const own = isConstant(guard, 1) ? [] : [backward.taken];
    this.adjoints = new Adjoints(
      around ? both(both(around.taken, this.common), own) : own,
      new Set(captures),
    );
    for (const node of captures) {
      const value = backward.carry(around?.runningTotal(node) ?? zeros(node.length));
      this.adjoints.restart(node, value);
      this.captures.set(node, { value });
    }

    const certain = this.#certainSlots();
    for (const slot of activity.slotsOf(loop)) {
      const seed = seeds.get(slot);
      const start = seed && { ...seed, pending: without(seed.pending, this.common) };
      const value = backward.carry(settle(start, initial[slot].length));
      const live = certain.has(slot) ? undefined : backward.carry(liveness(seed, this.common));
      this.slots.set(slot, { value, live });
      if (activity.has(this.moved[slot]))
        this.adjoints.add(this.moved[slot], termOf(value, live ? [live] : []));
    }
  }

  /** The slots that reach a wanted result past no `select`. A NaN in one is a NaN in the result anyway. */
  #certainSlots(): Set<number> {
    const { loop, seeds } = this.request;
    const { scopes } = this.analysis;
    const { index, guard } = loopParts(loop);
    const wanted = [...seeds.keys()].filter((slot) => isConstant(liveness(seeds.get(slot), this.common), 1));
    const reached = postorder(
      wanted.map((slot) => this.moved[slot]),
      (node) => {
        if (node.op === 'select' || !scopes.openIndices(node).includes(index)) return [];
        return node.op === 'state' ? [this.moved[node.value!]] : scopes.inputsOf(node);
      },
    );
    const slots = reached
      .filter(({ op, args }) => op === 'state' && args[0] === index)
      .map(({ value }) => value!);
    return new Set(slots.filter((slot) => isConstant(guard, 1) || wanted.includes(slot)));
  }

  /** Once the body has been swept, sets the backward states' next values. */
  finish(): void {
    const { backward, adjoints } = this;
    const { nodes } = this.analysis.scopes.bodyOf(this.request.loop);
    const states = new Map(nodes.filter(({ op }) => op === 'state').map((state) => [state.value!, state]));
    for (const [slot, { value, live }] of this.slots) {
      const term = states.has(slot) ? adjoints.get(states.get(slot)!) : undefined;
      backward.advance(value, settle(term, value.length));
      if (live) backward.advance(live, liveness(term));
    }
    for (const [node, { value }] of this.captures) {
      const term = adjoints.get(node);
      if (!term) this.captures.delete(node);
      else backward.set(value, term.value);
      if (!term || isConstant(liveness(term), 1)) continue;
      const live = backward.carry(constant(false));
      backward.set(live, or(live, liveness(term)));
      this.captures.set(node, { value, live });
    }
  }
}
