// Nature's side of the minimax problem: weights on the scenarios that grow where the policy does worst.
const MEMORY = 0.5;
const LEARNING_RATE = 0.01;
/** Reacting to the present gaps as well as to their sum damps the cycles of gradient descent and ascent. */
const DAMPING = 4;
/** A scenario this far behind, in logarithms, can still come back. */
const DEEPEST = 8;

export class WorstCase {
  /** They add up to 1, and change in place. */
  readonly weights: Float64Array;
  readonly #scores: Float64Array;
  readonly #gaps: Float64Array;
  #size = 0;

  constructor(count: number) {
    this.weights = new Float64Array(count).fill(1 / count);
    [this.#scores, this.#gaps] = [new Float64Array(count), new Float64Array(count)];
  }

  update(risks: readonly number[]): void {
    const highest = Math.max(...risks);
    this.#size = Math.max(0.999 * this.#size, highest - Math.min(...risks));
    if (this.#size === 0) return;
    risks.forEach((risk, j) => {
      this.#gaps[j] = MEMORY * this.#gaps[j] + ((1 - MEMORY) * (risk - highest)) / this.#size;
      this.#scores[j] += (LEARNING_RATE * (risk - highest)) / this.#size;
    });
    const best = Math.max(...this.#scores);
    this.#scores.set(this.#scores.map((score) => Math.max(score - best, -DEEPEST)));
    const raw = this.#scores.map((score, j) => Math.exp(score + DAMPING * this.#gaps[j]));
    const total = raw.reduce((a, b) => a + b);
    this.weights.set(raw.map((weight) => weight / total));
  }
}
