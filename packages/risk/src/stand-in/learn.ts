// Learns a cheap stand-in for a dear function of a few inputs: a sparse polynomial between each pair of breaks.
import { rootMeanSquare } from '@kolmo/math';
import { lejaNodes } from './nodes.js';
import { type Block, degreesIn, product, SparseFit, type Term } from './sparse-fit.js';

export interface Range {
  readonly low: number;
  readonly high: number;
}

export interface Axis extends Range {
  /** Where the function jumps or has a kink. */
  readonly breaks: readonly number[];
  /** Typical points, as many on each axis. The stand-in is made accurate around them. */
  readonly sample: Float64Array;
}

export interface Piece {
  readonly box: readonly Range[];
  readonly terms: readonly Term[];
}

export interface StandIn {
  /** A point in none of them, such as one on a break, has no stand-in. */
  readonly pieces: readonly Piece[];
  /** The root mean square error on points that the fit did not see, in its worst piece. */
  readonly error: number;
  readonly converged: boolean;
  /** False if a piece is missing, because the function had no value at an end of an axis. */
  readonly isWhole: boolean;
}

export interface Answers {
  /** NaN where there is none. */
  readonly values: Float64Array;
  /** The largest standard error among them. */
  readonly noise: number;
}

export type Labeller = (points: readonly Float64Array[]) => Promise<Answers>;

export interface Learning {
  /** As a share of how much the function varies. */
  readonly tolerance: number;
  /** For each piece. */
  readonly mostLabels: number;
  /** How often a piece that misses the tolerance may be cut in two. A sharp bend then spoils little of the range. */
  readonly halvings: number;
}

/** Nothing if the function has no value at an end of an axis. */
type Learned = (Piece & Pick<StandIn, 'error' | 'converged'>) | undefined;

const PROBES = 128;
/** Tails lie further out than most of a sample, so its points are stretched from their middle by these, in turn. */
const STRETCHES = [2.5, 1, 2.5, 1, 2.5, 1, 1, 5];
/** The first probes are priced, to check the fit. */
const CHECKS = 4;
/** Of a probe that lay in another piece, and was moved into this one. */
const STRAY_WEIGHT = 0.2;
/** The terms promise the tolerance, and a check may be this many times worse. */
const LENIENCE = 3;
/** On each side of a break, as a share of the range. */
const GAP = 1e-6;
const MOST_PIECES = 16;

function rangesOf({ low, high, breaks }: Omit<Axis, 'sample'>): Range[] {
  const gap = GAP * (high - low);
  const cuts = breaks.filter((at) => at > low - gap && at < high + gap).sort((a, b) => a - b);
  const ranges = [...cuts, Infinity].map((at, k) => ({
    low: k > 0 ? cuts[k - 1] + gap : low,
    high: Math.min(at - gap, high),
  }));
  return ranges.filter((range) => range.high - range.low > gap);
}

function stretched({ low, high, sample }: Axis): Float64Array {
  const middle = sample.toSorted()[sample.length >> 1];
  return Float64Array.from({ length: PROBES }, (_, i) => {
    const point = sample[Math.floor((i * sample.length) / PROBES)];
    const far = middle + STRETCHES[i % STRETCHES.length] * (point - middle);
    return far > low && far < high ? far : point;
  });
}

/** In [-2, 2]. Points outside the box are spread over it by the golden ratio. */
function probesIn(box: readonly Range[], points: readonly Float64Array[]): [Float64Array[], Float64Array] {
  const weights = new Float64Array(PROBES).fill(1);
  const probes = box.map(({ low, high }, axis) =>
    points[axis].map((x, i) => {
      if (x >= low && x <= high) return (4 * (x - low)) / (high - low) - 2;
      weights[i] = STRAY_WEIGHT;
      return 4 * (((i + 1) * (axis + 1) * 0.6180339887498949) % 1) - 2;
    }),
  );
  return [probes, weights];
}

async function learnPiece(
  label: Labeller,
  box: readonly Range[],
  points: readonly Float64Array[],
  { tolerance, mostLabels }: Learning,
): Promise<Learned> {
  const [probes, weights] = probesIn(box, points);
  const fit = new SparseFit(probes, weights);
  const inBox = (columns: readonly Float64Array[]): Float64Array[] =>
    box.map(({ low, high }, axis) => columns[axis].map((u) => ((2 - u) * low + (2 + u) * high) / 4));
  let [noise, spent] = [0, 0];

  /** Whether any of them was within the budget. */
  async function grow(wanted: readonly Block[]): Promise<boolean> {
    const chosen: { block: Block; degrees: number[][] }[] = [];
    for (const block of wanted) {
      const degrees = degreesIn(block);
      if (fit.terms.length > 0 && spent + degrees.length > mostLabels) break;
      spent += degrees.length;
      chosen.push({ block, degrees });
    }
    if (chosen.length === 0) return false;
    const all = chosen.flatMap(({ degrees }) => degrees);
    const answers = await label(
      inBox(box.map((_, axis) => Float64Array.from(all, (of) => lejaNodes()[of[axis]]))),
    );
    noise = Math.max(noise, answers.noise);
    let end = 0;
    for (const { block, degrees } of chosen) {
      const labels = answers.values.subarray(end, (end += degrees.length));
      if (labels.every(Number.isFinite) && fit.isReady(block)) fit.add(block, labels);
      else fit.refuse(block);
    }
    return true;
  }

  const { start } = fit;
  const [, checks] = await Promise.all([grow(start), label(inBox(probes.map((u) => u.slice(0, CHECKS))))]);
  if (fit.terms.length < spent) return undefined;
  // A simulated price has no more digits than its standard error leaves.
  const goal = (): number => Math.max(tolerance * fit.scale, noise / 2, 1e-12 * Math.abs(fit.values[0]));
  const errorNow = (): number =>
    rootMeanSquare(checks.values.map((value, i) => (value - fit.values[i]) * weights[i] || 0));
  for (let strictness = 1; ;) {
    const wanted = fit.wanted(goal() / strictness);
    const converged = wanted.length === 0 && errorNow() <= LENIENCE * goal();
    if (wanted.length === 0) strictness *= 2;
    if (converged || !(await grow(wanted.length > 0 ? wanted : fit.further)))
      return { box, terms: fit.terms, error: errorNow(), converged };
  }
}

/** The two sides of the middle of the points that lie in a box, along the first axis. */
function halvesOf([{ low, high }, ...others]: readonly Range[], points: Float64Array): Range[][] {
  const inside = [...new Set(points)].filter((x) => x > low && x < high).sort((a, b) => a - b);
  const k = inside.length >> 1;
  const middle = k > 0 ? (inside[k - 1] + inside[k]) / 2 : (low + high) / 2;
  return rangesOf({ low, high, breaks: [middle] }).map((range) => [range, ...others]);
}

export async function learnStandIn(
  label: Labeller,
  axes: readonly Axis[],
  learning: Learning,
): Promise<StandIn> {
  const ranges = axes.map(rangesOf);
  const isFew = ranges.reduce((count, { length }) => count * length, 1) <= MOST_PIECES;
  const boxes: Range[][] = isFew ? product(ranges) : [axes.map(({ low, high }) => ({ low, high }))];
  const points = axes.map(stretched);
  const learn = async (some: readonly Range[][], depth: number): Promise<Learned[]> => {
    const parts = some.map(async (box) => {
      const piece = await learnPiece(label, box, points, learning);
      return piece?.converged === false && depth > 0 ? learn(halvesOf(box, points[0]), depth - 1) : [piece];
    });
    return (await Promise.all(parts)).flat();
  };
  const found = await learn(boxes, learning.halvings);
  const pieces = found.filter((piece) => piece !== undefined);
  return {
    pieces: pieces.map(({ box, terms }) => ({ box, terms })),
    error: Math.max(0, ...pieces.map(({ error }) => error)),
    converged: found.every((piece) => piece?.converged),
    isWhole: pieces.length === found.length,
  };
}
