import { Basis } from '../chebyshev/basis.js';
import type { Evaluator, ModelKind } from '../model.js';
import { linksOf, polynomialCount, staircaseOf, type Link } from './train.js';

/** Columns that are summed together, sharing each load. */
export const BAND = 4;

/** Multiplication by one input's matrix. */
class Factor extends Basis {
  private readonly rows: Int32Array;
  private readonly degrees: Int32Array;
  private readonly bands: readonly Float64Array[];
  private readonly terms: Float64Array;
  /** The product of the factors up to this one, and its derivative in one input. */
  readonly product: Float64Array;
  readonly tangent: Float64Array;
  /** The product of the factors from this one on, then with this one differentiated once and twice. */
  readonly rest: readonly Float64Array[];

  constructor({ input, scale, core }: Link) {
    super(input, scale, polynomialCount(core));
    const { rows, degrees, bands } = staircaseOf(core, BAND);
    this.rows = rows;
    this.degrees = degrees;
    this.bands = bands;
    this.terms = new Float64Array(rows.length);
    this.product = new Float64Array(bands.length * BAND);
    this.tangent = new Float64Array(bands.length * BAND);
    this.rest = [0, 1, 2].map(() => new Float64Array(Math.ceil(core.left / BAND) * BAND));
  }

  /** A row vector times the matrix whose polynomials have the values `basis`. */
  forward(vector: Float64Array, basis: Float64Array, out: Float64Array): Float64Array {
    const { rows, degrees, bands, terms } = this;
    for (let t = 0; t < terms.length; t++) terms[t] = vector[rows[t]] * basis[degrees[t]];
    for (let band = 0; band < bands.length; band++) {
      const weights = bands[band];
      let s0 = 0;
      let s1 = 0;
      let s2 = 0;
      let s3 = 0;
      for (let t = 0, end = weights.length >> 2; t < end; t++) {
        const term = terms[t];
        const at = t << 2;
        s0 += term * weights[at];
        s1 += term * weights[at | 1];
        s2 += term * weights[at | 2];
        s3 += term * weights[at | 3];
      }
      out[4 * band] = s0;
      out[4 * band + 1] = s1;
      out[4 * band + 2] = s2;
      out[4 * band + 3] = s3;
    }
    return out;
  }

  /** Fills `rest` up to a derivative, from the product of the later factors. */
  backward(later: Float64Array, order: number): Float64Array {
    const { rows, degrees, bands, terms } = this;
    terms.fill(0);
    for (let band = 0; band < bands.length; band++) {
      const weights = bands[band];
      const v0 = later[4 * band];
      const v1 = later[4 * band + 1];
      const v2 = later[4 * band + 2];
      const v3 = later[4 * band + 3];
      for (let t = 0, end = weights.length >> 2; t < end; t++) {
        const at = t << 2;
        terms[t] += v0 * weights[at] + v1 * weights[at | 1] + (v2 * weights[at | 2] + v3 * weights[at | 3]);
      }
    }
    for (let taken = 0; taken <= order; taken++) {
      const out = this.rest[taken].fill(0);
      const basis = this.basis[taken];
      for (let t = 0; t < terms.length; t++) out[rows[t]] += terms[t] * basis[degrees[t]];
    }
    return this.rest[0];
  }

  /** The whole product, given that of the earlier factors, with this one differentiated `taken` times. */
  close(earlier: Float64Array, taken: number): number {
    const rest = this.rest[taken];
    let sum = 0;
    for (let a = 0; a < rest.length; a++) sum += earlier[a] * rest[a];
    return sum;
  }
}

export class TrainEvaluator implements Evaluator {
  private readonly factors: readonly Factor[];
  private readonly one = Float64Array.of(1, 0, 0, 0);

  constructor(links: readonly Link[]) {
    this.factors = links.map((link) => new Factor(link));
  }

  value(x: Float64Array): number {
    const { factors } = this;
    let product: Float64Array = this.one;
    for (let i = 0; i < factors.length; i++)
      product = factors[i].forward(product, factors[i].setValues(x), factors[i].product);
    return product[0];
  }

  gradient(x: Float64Array, out: Float64Array): void {
    this.sweep(x, 1);
    this.factors.forEach((factor, i) => (out[factor.input] = factor.close(this.before(i), 1)));
  }

  hessian(x: Float64Array, out: Float64Array): void {
    const { factors } = this;
    const size = factors.length;
    this.sweep(x, 2);
    factors.forEach((first, i) => {
      out[first.input * (size + 1)] = first.close(this.before(i), 2);
      let tangent = first.forward(this.before(i), first.basis[1], first.tangent);
      for (const second of factors.slice(i + 1)) {
        const mixed = second.close(tangent, 1);
        out[first.input * size + second.input] = out[second.input * size + first.input] = mixed;
        tangent = second.forward(tangent, second.basis[0], second.tangent);
      }
    });
  }

  private before(place: number): Float64Array {
    return place === 0 ? this.one : this.factors[place - 1].product;
  }

  private sweep(x: Float64Array, order: number): void {
    const { factors } = this;
    factors.forEach((factor, i) => {
      factor.setDerivatives(x, order);
      factor.forward(this.before(i), factor.basis[0], factor.product);
    });
    factors.reduceRight<Float64Array>((later, factor) => factor.backward(later, order), this.one);
  }
}

export const tensorTrainModel: ModelKind = {
  name: 'tensor-train',
  evaluator: (model) => new TrainEvaluator(linksOf(model)),
};
