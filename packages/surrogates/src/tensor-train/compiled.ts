import { column, defineKernel, runSync, unfusedDevice } from '@kolmo/kernel';
import { polynomials } from '../chebyshev/graph.js';
import { collectWeights } from '../graph.js';
import { valuesByRow, type Evaluator } from '../model.js';
import { trainFormula } from './formula.js';
import { ResidentTrain } from './resident.js';
import { polynomialCount, type Link } from './train.js';

/** Batches that have taken this many products are likely to go on, and to repay compiling. */
const PRODUCTS_THAT_REPAY_COMPILING = 2e8;
/** A kernel's call copies the coefficients, which fewer rows do not repay. */
const FEWEST_ROWS = 16;

type Values = NonNullable<Evaluator['values']>;

/** A train that compiles its batches once they have been work enough. The bits are the same either way. */
export class CompiledTrain extends ResidentTrain {
  private products = 0;
  private compiled: Values | undefined;

  values(columns: readonly Float64Array[], out: Float64Array): void {
    const isLarge = out.length >= FEWEST_ROWS;
    if (isLarge) this.products += out.length * this.coefficients;
    if (this.products >= PRODUCTS_THAT_REPAY_COMPILING) this.compiled ??= compile(this.links);
    if (isLarge && this.compiled) this.compiled(columns, out);
    else valuesByRow(this, columns, out);
  }
}

function compile(links: readonly Link[]): Values | undefined {
  const device = unfusedDevice();
  if (!device) return undefined;
  const { weight, parameters } = collectWeights('train');
  const bases = links.map(({ input, core }) => polynomials(column(`u${input}`), polynomialCount(core)));
  const kernel = defineKernel({ outputs: { value: trainFormula(links, weight)(bases) } });
  return (inputs, out) => {
    // The warps stay in JavaScript, since a kernel's logarithm differs from it in the last bit.
    const units = links.map(({ input, scale }) => [`u${input}`, scale.toUnits(inputs[input])] as const);
    const call = { rows: out.length, parameters, columns: Object.fromEntries(units) };
    out.set(runSync(kernel, call, { device }).outputs.value);
  };
}
