import { InputError } from '../errors.js';
import { loopParts, type Expr } from '../graph/node.js';
import { MAX_VECTOR_LENGTH } from '../graph/vectors.js';
import type { Adjoints } from './adjoints.js';
import type { Analysis } from './analysis.js';
import { inBlocks } from './blocks.js';
import { partialsOf } from './partials.js';
import { Copier, isState, redirect, resultOf } from './rebuild.js';
import { recall } from './recall.js';
import { ReverseStep, type Carried, type Request } from './reverse-step.js';
import { widthOf } from './tape-plan.js';
import { Recorder, stepLimit } from './tape.js';
import { restrict, termOf, type Term } from './terms.js';
import { vectorRules } from './vector-rules.js';

/** Where the loops of a body put their tapes. */
interface Place {
  readonly replacements: Map<Expr, Expr>;
  /** The loop around them, if its tapes hold all their runs. Otherwise each has tapes of its own. */
  readonly recorder?: Recorder;
  /** The number of values on such tapes. */
  size: number;
}

/** One way to reverse a loop. Nothing has changed until `deliver` is called. */
interface Attempt extends Place {
  /** The part of `size` that inner loops have not already kept within the limit. */
  readonly ownSize: number;
  readonly deliver: (adjoints: Adjoints) => void;
}

export class ReverseSweep {
  constructor(
    private readonly analysis: Analysis,
    private readonly tapeLimit: number,
  ) {}

  /** Hands the adjoint of each node, last first, on to its arguments. */
  run(nodes: readonly Expr[], adjoints: Adjoints, place: Place, nested = false): void {
    const { activity } = this.analysis;
    const seeds = new Map<Expr, Map<number, Term>>();
    for (const node of nodes.toReversed()) {
      const { op, args, length } = node;
      if (seeds.has(node)) {
        const request = { loop: node, seeds: seeds.get(node)!, around: nested ? adjoints : undefined };
        const attempt = place.recorder ? this.#attempt(request, true, place.recorder) : this.#best(request);
        attempt.deliver(adjoints);
        for (const [from, to] of attempt.replacements) place.replacements.set(from, to);
        if (!place.recorder) place.size += attempt.size;
      }
      const adjoint = op === 'state' || args.length === 0 ? undefined : adjoints.get(node);
      if (!adjoint) continue;
      if (op === 'result') {
        seeds.set(args[0], (seeds.get(args[0]) ?? new Map<number, Term>()).set(node.value!, adjoint));
      } else if (vectorRules[op]) {
        for (const { arg, term, positions } of vectorRules[op].reverse(node, adjoint)) {
          if (activity.has(args[arg])) adjoints.add(args[arg], term, args[arg].length, positions);
        }
      } else {
        partialsOf(node).forEach(
          (times, k) => activity.has(args[k]) && adjoints.add(args[k], times(adjoint), length),
        );
      }
    }
  }

  /** Flat tapes if they fit. Failing that, inner loops run again, and failing that, blocks of steps do. */
  #best(request: Request): Attempt {
    const flat = this.#attempt(request, true);
    if (flat.size <= this.tapeLimit) return flat;
    const rerun = this.#attempt(request, false);
    let best = rerun.size < flat.size ? rerun : flat;
    if (best.ownSize > this.tapeLimit) best = this.#checkpointed(request, flat, best) ?? best;
    if (best.ownSize > MAX_VECTOR_LENGTH) {
      throw new InputError(
        `Reverse derivatives of this loop would keep ${best.ownSize} values for each row. ` +
          'Lower the bound on its count, or use forward derivatives.',
      );
    }
    return best;
  }

  /** Keeps the state at the start of each of about √steps blocks, if that at least halves the memory. */
  #checkpointed(request: Request, flat: Attempt, best: Attempt): Attempt | undefined {
    const { loop } = request;
    const [steps, stateWidth] = [stepLimit(loop), widthOf(loopParts(loop).initial)];
    const sizeFor = ({ size }: Attempt): number => Math.sqrt(stateWidth * size);
    const { size } = sizeFor(flat) <= this.tapeLimit ? flat : best;
    const exponent = Math.max(1, Math.round(Math.log2(steps * Math.sqrt(stateWidth / size))));
    if (2 ** (exponent + 1) > steps) return undefined;
    const blocks = inBlocks(loop, exponent, this.analysis.scopes);
    this.analysis.include(this.analysis.activity.slotsOf(loop).map((slot) => resultOf(blocks, slot)));
    const attempt = this.#attempt({ ...request, loop: blocks }, false);
    attempt.replacements.set(loop, blocks);
    return attempt.size < best.size ? attempt : undefined;
  }

  #attempt(request: Request, flat: boolean, parent?: Recorder): Attempt {
    const { loop, around } = request;
    const { scopes, activity } = this.analysis;
    const replacements = new Map<Expr, Expr>();
    const recorder = new Recorder(loop, replacements, parent);
    const reverse = new ReverseStep(request, this.analysis);
    const { backward, common } = reverse;
    const inner: Place = flat ? { replacements, recorder, size: 0 } : { replacements: new Map(), size: 0 };
    this.run(scopes.bodyOf(loop).nodes, reverse.adjoints, inner, true);
    reverse.finish();
    // Inner loops with tapes of their own fill them during the backward step.
    if (!flat) backward.next.splice(0, Infinity, ...redirect(backward.next, inner.replacements, loop));

    // An adjoint that no step changes, like that of a running sum, is no state: its products are hoisted.
    const fixed = new Map(
      backward.next.flatMap((next, slot) =>
        isState(next, backward.index, slot) ? [[next, backward.initial[slot]] as const] : [],
      ),
    );
    const values = recall(loop, backward, recorder, this.analysis);
    recorder.close();
    const results = backward.results(
      new Copier(scopes).substitute(backward.next, new Map([...values, ...fixed])),
    );
    const after = (state: Expr): Expr => fixed.get(state) ?? results[state.value!];
    const termAfter = ({ value, live }: Carried): Term =>
      restrict(termOf(after(value), live ? [after(live)] : []), common);

    const deliver = (adjoints: Adjoints): void => {
      for (const [node, carried] of reverse.captures) {
        const term = termAfter(carried);
        if (around) adjoints.restart(node, term.value, term.where);
        else adjoints.add(node, term);
      }
      const { initial } = loopParts(loop);
      for (const [slot, carried] of reverse.slots) {
        if (activity.has(initial[slot])) adjoints.add(initial[slot], termAfter(carried));
      }
    };
    return { replacements, deliver, size: recorder.size + inner.size, ownSize: recorder.size };
  }
}
