import type { RunOptions, Runtime } from '@kolmo/kernel';

export const SIZE_NAMES = ['paths', 'steps', 'size'] as const;
export type SizeName = (typeof SIZE_NAMES)[number];
export type Sizes = Readonly<Partial<Record<SizeName, number>>>;

/** The answer, which shows that the time was spent on the right problem. */
export interface Outcome {
  readonly value: number | readonly number[];
  /** The largest distance from the known answer. */
  readonly error?: number;
  readonly standardError?: number;
  readonly runtime: Pick<Runtime, 'device' | 'features'>;
}

export interface Trial<Result = unknown> {
  /** All that is timed. */
  work(): Promise<Result>;
  judge(result: Result): Outcome | Promise<Outcome>;
}

export interface Case<Size extends SizeName = never> {
  readonly summary: string;
  /** The sizes that can be changed, at the values that the peers use. */
  readonly sizes: Readonly<Record<Size, number>>;
  /** `seconds` and `cpuSeconds` are divided by this size. */
  readonly timedPer?: SizeName;
  readonly float64Only?: boolean;
  /** It runs on the calling thread, whatever device and threads are asked for. */
  readonly isPlainJavaScript?: boolean;
  /** The case of `peers/run` that solves the same problem. */
  readonly peerCase?: string;
  /** A program in `peers/` that solves it on a GPU, at any size, and its own arguments. */
  readonly gpuPeer?: readonly [file: string, ...args: string[]];
  /** Makes the input data. */
  prepare(sizes: Readonly<Record<Size, number>>, options: RunOptions): Trial | Promise<Trial>;
}

/** The flags and the runtime of a case that compiles nothing. */
export const PLAIN = { float64Only: true, isPlainJavaScript: true } as const;
export const PLAIN_RUNTIME = { device: 'js', features: 'none' } as const;

/** Keeps `work` and `judge` agreeing on the result's type. */
export const trial = <Result>(
  work: () => Promise<Result>,
  judge: (result: Result) => Outcome | Promise<Outcome>,
): Trial => ({
  work,
  judge,
});

/** A case for each problem, under its name. */
export const casesOf = <Problem>(
  problems: Readonly<Record<string, Problem>>,
  caseOf: (problem: Problem, name: string) => Case,
): Record<string, Case> =>
  Object.fromEntries(Object.entries(problems).map(([name, problem]) => [name, caseOf(problem, name)]));

/** Includes both ends. */
export const linspace = (from: number, to: number, count: number): number[] =>
  Array.from({ length: count }, (_, i) => from + ((to - from) * i) / (count - 1));

export function largestDistance(found: ArrayLike<number>, known: ArrayLike<number>): number {
  let largest = 0;
  for (let i = 0; i < known.length; i++) largest = Math.max(largest, Math.abs(found[i] - known[i]));
  return largest;
}
