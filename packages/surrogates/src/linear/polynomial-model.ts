import { floatTensor } from '@kolmo/io/model-file';
import { InputError } from '@kolmo/kernel/errors';
import { type Evaluator, type FittedModel, type ModelKind } from '../model.js';

/**
 * Products of polynomials in one input each. Input i has p_0 = 1 and b_k p_(k+1) = (x - a_k) p_k - b_(k-1) p_(k-1).
 * Term 0 is the constant, and term t + 1 is an earlier term times one p_k.
 */
export interface Polynomials {
  readonly inputs: number;
  readonly degree: number;
  /** [inputs, degree, 2]: a_k and b_k. */
  readonly recurrence: Float64Array;
  /** [terms, 3]: the earlier term, the input and k. */
  readonly terms: Int32Array;
}

export class PolynomialBasis {
  readonly size: number;
  /** p_k and its first and second derivatives, by input. */
  protected readonly tables: readonly Float64Array[];
  protected readonly products: Float64Array;
  protected readonly parents: Int32Array;
  protected readonly slots: Int32Array;

  constructor(protected readonly polynomials: Polynomials) {
    const { inputs, degree, terms } = polynomials;
    this.size = terms.length / 3;
    this.tables = [0, 1, 2].map(() => new Float64Array(inputs * (degree + 1)));
    this.products = new Float64Array(this.size + 1).fill(1);
    this.parents = new Int32Array(this.size).map((_, t) => terms[3 * t]);
    this.slots = this.parents.map((_, t) => terms[3 * t + 1] * (degree + 1) + terms[3 * t + 2]);
  }

  fill(x: Float64Array, out: Float64Array, offset: number): void {
    this.moveTo(x, 0);
    for (let t = 0; t < this.size; t++) out[offset + t] = this.products[t + 1];
  }

  protected moveTo(x: Float64Array, order: number): void {
    const { inputs, degree, recurrence } = this.polynomials;
    const { tables, products, parents, slots } = this;
    for (let n = 0; n <= order; n++) {
      const table = tables[n];
      for (let i = 0; i < inputs; i++) {
        let before = 0;
        let current = n === 0 ? 1 : 0;
        for (let k = 0, at = 2 * i * degree, slot = i * (degree + 1); k < degree; k++, at += 2, slot++) {
          const carried = n === 0 ? 0 : n * tables[n - 1][slot];
          const next = ((x[i] - recurrence[at]) * current + carried - before) / recurrence[at + 1];
          table[slot] = current;
          before = recurrence[at + 1] * current;
          current = table[slot + 1] = next;
        }
      }
    }
    const values = tables[0];
    for (let t = 0; t < parents.length; t++) products[t + 1] = products[parents[t]] * values[slots[t]];
  }
}

class PolynomialEvaluator extends PolynomialBasis implements Evaluator {
  readonly #adjoints: Float64Array;

  constructor(
    polynomials: Polynomials,
    private readonly coefficients: Float64Array,
  ) {
    super(polynomials);
    this.#adjoints = coefficients.slice();
  }

  value(x: Float64Array): number {
    const { coefficients, products } = this;
    this.moveTo(x, 0);
    let sum = 0;
    for (let t = products.length - 1; t >= 0; t--) sum += coefficients[t] * products[t];
    return sum;
  }

  gradient(x: Float64Array, out: Float64Array): void {
    const { products, parents, slots } = this;
    const { terms } = this.polynomials;
    const slopes = this.tables[1];
    const adjoints = this.#sweepBack(x, 1);
    out.fill(0);
    for (let t = 0; t < this.size; t++)
      out[terms[3 * t + 1]] += adjoints[t + 1] * products[parents[t]] * slopes[slots[t]];
  }

  hessian(x: Float64Array, out: Float64Array): void {
    const { products, parents, slots } = this;
    const { inputs, terms } = this.polynomials;
    const [values, slopes, curvatures] = this.tables;
    const adjoints = this.#sweepBack(x, 2);
    const tangents = new Float64Array(products.length);
    out.fill(0);
    for (let j = 0; j < inputs; j++) {
      for (let t = 0; t < this.size; t++) {
        const [i, parent, slot] = [terms[3 * t + 1], parents[t], slots[t]];
        tangents[t + 1] = tangents[parent] * values[slot] + (i === j ? products[parent] * slopes[slot] : 0);
        const mixed = adjoints[t + 1] * tangents[parent] * slopes[slot];
        out[i * inputs + j] += mixed;
        out[j * inputs + i] += mixed;
        if (i === j) out[i * inputs + i] += adjoints[t + 1] * products[parent] * curvatures[slot];
      }
    }
  }

  /** The derivative of the value with respect to each product. */
  #sweepBack(x: Float64Array, order: number): Float64Array {
    const adjoints = this.#adjoints;
    this.moveTo(x, order);
    adjoints.set(this.coefficients);
    for (let t = this.size - 1; t >= 0; t--)
      adjoints[this.parents[t]] += adjoints[t + 1] * this.tables[0][this.slots[t]];
    return adjoints;
  }
}

export function polynomialsOf(model: FittedModel): Polynomials & { readonly coefficients: Float64Array } {
  const inputs = model.domain.length;
  const recurrence = floatTensor(model, 'recurrence', [inputs, -1, 2]);
  const coefficients = floatTensor(model, 'coefficients', [-1]);
  const degree = recurrence.length / (2 * inputs);
  const terms = model.tensors.terms?.data;
  const limit = (at: number): number => [at / 3, inputs - 1, degree][at % 3];
  const isListed = terms instanceof Int32Array && terms.length === 3 * (coefficients.length - 1);
  if (!isListed || !terms.every((entry, at) => entry >= 0 && entry <= limit(at)))
    throw new InputError('its terms must each name an earlier term, an input and a degree.');
  return { inputs, degree, recurrence, terms, coefficients };
}

export const polynomialModel: ModelKind = {
  name: 'polynomial',
  evaluator(model) {
    const polynomials = polynomialsOf(model);
    return new PolynomialEvaluator(polynomials, polynomials.coefficients);
  },
};
