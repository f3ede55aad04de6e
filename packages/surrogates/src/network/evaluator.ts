import type { Evaluator, ModelKind } from '../model.js';
import { layersOf, networkOf, type DenseLayer, type SavedNetwork } from './saved.js';
import { UNITS, type Unit } from './units.js';

/** `out = matrix x + bias`, four rows at a time so that their sums overlap in the processor. */
function affine({ inputs, outputs, matrix, bias }: DenseLayer, x: Float64Array, out: Float64Array): void {
  let i = 0;
  for (; i + 4 <= outputs; i += 4) {
    let a = bias[i];
    let b = bias[i + 1];
    let c = bias[i + 2];
    let d = bias[i + 3];
    for (let j = 0, at = i * inputs; j < inputs; j++, at++) {
      const input = x[j];
      a += matrix[at] * input;
      b += matrix[at + inputs] * input;
      c += matrix[at + 2 * inputs] * input;
      d += matrix[at + 3 * inputs] * input;
    }
    out[i] = a;
    out[i + 1] = b;
    out[i + 2] = c;
    out[i + 3] = d;
  }
  for (; i < outputs; i++) {
    let total = bias[i];
    for (let j = 0; j < inputs; j++) total += matrix[i * inputs + j] * x[j];
    out[i] = total;
  }
}

/** One network of the ensemble, on the surrogate's own scales. */
class Member {
  readonly #layers: DenseLayer[];
  readonly #unit: Unit;
  /** By layer: its inputs, its outputs before the activation, and the result's derivatives by its inputs. */
  readonly #inputs: Float64Array[];
  readonly #sums: Float64Array[];
  readonly #adjoints: Float64Array[];

  constructor(
    private readonly network: SavedNetwork,
    weights: Float64Array,
  ) {
    this.#layers = layersOf(weights, network.centres.length, network.hidden);
    this.#unit = UNITS[network.activation];
    this.#inputs = this.#layers.map(({ inputs }) => new Float64Array(inputs));
    this.#adjoints = this.#layers.map(({ inputs }) => new Float64Array(inputs));
    this.#sums = this.#layers.map(({ outputs }) => new Float64Array(outputs));
  }

  value(x: Float64Array): number {
    const { centres, scales, level, spread } = this.network;
    const last = this.#layers.length - 1;
    const [first, unit] = [this.#inputs[0], this.#unit];
    for (let i = 0; i < x.length; i++) first[i] = (x[i] - centres[i]) * scales[i];
    for (let k = 0; k < last; k++) {
      const [sums, next] = [this.#sums[k], this.#inputs[k + 1]];
      affine(this.#layers[k], this.#inputs[k], sums);
      for (let i = 0; i < sums.length; i++) next[i] = unit.value(sums[i]);
    }
    affine(this.#layers[last], this.#inputs[last], this.#sums[last]);
    return level + spread * this.#sums[last][0];
  }

  gradient(x: Float64Array, out: Float64Array): void {
    this.value(x);
    for (let k = this.#layers.length - 1; k >= 0; k--) {
      const { inputs, outputs, matrix } = this.#layers[k];
      const [adjoint, above] = [this.#adjoints[k].fill(0), this.#adjoints.at(k + 1)];
      for (let i = 0; i < outputs; i++) {
        const factor = above
          ? above[i] * this.#unit.slope(this.#sums[k][i], this.#inputs[k + 1][i])
          : this.network.spread;
        for (let j = 0; j < inputs; j++) adjoint[j] += factor * matrix[i * inputs + j];
      }
    }
    for (let i = 0; i < x.length; i++) out[i] = this.#adjoints[0][i] * this.network.scales[i];
  }

  /** All curvature comes from the activations: each unit adds adjoint × curvature × g g', where g is its sum's gradient. */
  hessian(x: Float64Array, out: Float64Array): void {
    const size = x.length;
    this.gradient(x, out);
    out.fill(0);
    let below = Array.from(this.network.scales, (scale, i) => new Float64Array(size).fill(scale, i, i + 1));
    for (let k = 0; k < this.#layers.length - 1; k++) {
      const { inputs, matrix } = this.#layers[k];
      below = Array.from(this.#sums[k], (z, unit) => {
        const g = new Float64Array(size);
        for (let j = 0; j < inputs; j++)
          for (let i = 0; i < size; i++) g[i] += matrix[unit * inputs + j] * below[j][i];
        const a = this.#inputs[k + 1][unit];
        const bend = this.#adjoints[k + 1][unit] * this.#unit.curvature(z, a);
        for (let i = 0; i < size; i++)
          for (let j = 0; j < size; j++) out[i * size + j] += bend * (g[i] * g[j]);
        const slope = this.#unit.slope(z, a);
        return g.map((entry) => entry * slope);
      });
    }
  }
}

type Fill = (x: Float64Array, out: Float64Array) => void;

/** The mean and the sample standard deviation, over the members, of `size` numbers. */
function across(fills: readonly Fill[], size: number): { mean: Fill; deviation: Fill } {
  let [one, centre] = [new Float64Array(0), new Float64Array(0)];
  const pass = (x: Float64Array, squares?: Float64Array): void => {
    if (one.length === 0) [one, centre] = [new Float64Array(size), new Float64Array(size)];
    centre.fill(0);
    fills.forEach((fill, k) => {
      fill(x, one);
      for (let i = 0; i < size; i++) {
        const gap = one[i] - centre[i];
        centre[i] += gap / (k + 1);
        if (squares) squares[i] += gap * (one[i] - centre[i]);
      }
    });
  };
  return {
    mean(x, out) {
      pass(x);
      out.set(centre);
    },
    deviation(x, out) {
      pass(x, out.fill(0));
      for (let i = 0; i < size; i++) out[i] = Math.sqrt(out[i] / (fills.length - 1));
    },
  };
}

function ensemble(members: readonly Member[], inputs: number): Evaluator {
  const values = across(
    members.map((member) => (x, out) => void (out[0] = member.value(x))),
    1,
  );
  const gradients = across(
    members.map((member) => member.gradient.bind(member)),
    inputs,
  );
  const hessians = across(
    members.map((member) => member.hessian.bind(member)),
    inputs ** 2,
  );
  const result = new Float64Array(1);
  const single =
    (fill: Fill) =>
    (x: Float64Array): number => {
      fill(x, result);
      return result[0];
    };
  return {
    value: single(values.mean),
    standardDeviation: single(values.deviation),
    gradient: gradients.mean,
    gradientStandardDeviation: gradients.deviation,
    hessian: hessians.mean,
    hessianStandardDeviation: hessians.deviation,
  };
}

export const networkModel: ModelKind = {
  name: 'network',
  evaluator(model) {
    const network = networkOf(model);
    const members = network.members.map((weights) => new Member(network, weights));
    return members.length === 1 ? members[0] : ensemble(members, model.domain.length);
  },
};
