// Trains whose coefficients stay in WebAssembly's memory from one point to the next.
import { unfusedDevice } from '@kolmo/kernel';
import { Basis } from '../chebyshev/basis.js';
import { BAND, TrainEvaluator } from './evaluator.js';
import { coefficientsIn, polynomialCount, staircaseOf, type Link } from './train.js';
import { GROUP_BANDS, multiplyIn, type Multiply } from './wasm.js';

/** Engines allow only so many memories, so all trains share one. When it is full they move in afresh. */
const ARENA_PAGES = 256;
const ARENA_VALUES = ARENA_PAGES * 8192;
/** Packing a train takes about as long as this many points do in JavaScript. */
const POINTS_THAT_REPAY_PACKING = 300;
const FEWEST_COEFFICIENTS = 200;
const GROUP_COLUMNS = GROUP_BANDS * BAND;

class Arena {
  readonly #memory = new WebAssembly.Memory({ initial: ARENA_PAGES });
  readonly heap = new Float64Array(this.#memory.buffer);
  readonly multiply: Multiply = multiplyIn(this.#memory);
  /** How often it has been emptied. */
  generation = 0;
  #used = 0;

  place(image: Float64Array): number {
    if (this.#used + image.length > ARENA_VALUES) [this.#used, this.generation] = [0, this.generation + 1];
    this.heap.set(image, this.#used);
    return (this.#used += image.length) - image.length;
  }
}

let arena: Arena | undefined;

/** `values` begins with each link's polynomials in turn. The rest are positions in it, in bytes. */
interface Image {
  readonly values: Float64Array;
  readonly result: number;
  readonly weights: number;
  readonly plans: number;
  readonly pairs: number;
}

/** Vectors load fastest from an even position. */
const even = (position: number): number => position + (position % 2);

function imageOf(links: readonly Link[]): Image {
  const [weights, pairs, plan]: number[][] = [[], [], []];
  const one = links.reduce((count, { core }) => count + polynomialCount(core), 0);
  let [basis, vector, free] = [0, one, even(one + 1)];
  for (const { core } of links) {
    const { rows, degrees, bands } = staircaseOf(core, BAND);
    const product = free;
    for (let first = 0; first < bands.length; first += GROUP_BANDS, free += GROUP_COLUMNS) {
      for (let reach = GROUP_BANDS, term = 0; reach > 0; reach--) {
        const end = (bands[first + reach - 1]?.length ?? 0) / BAND;
        plan.push(end - term);
        for (; term < end; term++) {
          pairs.push(8 * (vector + rows[term]), 8 * (basis + degrees[term]));
          for (let band = first; band < first + reach; band++)
            for (let at = term * BAND; at < (term + 1) * BAND; at++) weights.push(bands[band][at]);
        }
      }
      plan.push(8 * free);
    }
    [basis, vector] = [basis + polynomialCount(core), product];
  }
  const words = free + weights.length;
  const values = new Float64Array(even(words + Math.ceil((pairs.length + plan.length) / 2)));
  values[one] = 1;
  values.set(weights, free);
  new Int32Array(values.buffer, 8 * words).set(plan.concat(pairs));
  return {
    values,
    result: 8 * vector,
    weights: 8 * free,
    plans: 8 * words,
    pairs: 8 * words + 4 * plan.length,
  };
}

/** A train that moves to WebAssembly once it has been asked often enough. The bits are the same either way. */
export class ResidentTrain extends TrainEvaluator {
  protected readonly coefficients: number;
  private readonly bases: readonly Basis[];
  private points = 0;
  private image: Image | undefined;
  private start = 0;
  private generation = -1;

  constructor(protected readonly links: readonly Link[]) {
    super(links);
    this.coefficients = coefficientsIn(links.map(({ core }) => core));
    this.bases = links.map(({ input, scale, core }) => new Basis(input, scale, polynomialCount(core)));
  }

  override value(x: Float64Array): number {
    if (!this.image && ++this.points === POINTS_THAT_REPAY_PACKING) this.pack();
    const { image, bases } = this;
    if (!image) return super.value(x);
    if (this.generation !== arena!.generation) {
      this.start = arena!.place(image.values);
      this.generation = arena!.generation;
    }
    const { heap, multiply } = arena!;
    for (let i = 0, at = this.start; i < bases.length; i++) {
      const values = bases[i].setValues(x);
      for (let k = 0; k < values.length; k++) heap[at++] = values[k];
    }
    const base = 8 * this.start;
    multiply(base, base + image.plans, base + image.pairs, base + image.weights);
    return heap[(base + image.result) >> 3];
  }

  private pack(): void {
    if (this.coefficients < FEWEST_COEFFICIENTS || !unfusedDevice()) return;
    const image = imageOf(this.links);
    if (image.values.length > ARENA_VALUES) return;
    arena ??= new Arena();
    this.image = image;
  }
}
