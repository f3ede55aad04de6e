// Black's formula for the option out of the money, on a forward of 1. `x` is the strike over the forward.
import { and, column, defineKernel, ge, gt, lt, min, rowFunction, runSync, select } from '@kolmo/kernel';
import type { Expr, Kernel } from '@kolmo/kernel';
import { blackDeviation, blackFormula, type ForwardTerms } from '@kolmo/pricing';

type Binary = (x: number, given: number) => number;

export const outOfTheMoney = (x: Expr): ForwardTerms => ({
  sign: select(ge(x, 1), 1, -1),
  forward: 1,
  strike: x,
});

type Formula = Kernel<'result', never>;

function definedOnUse(build: (x: Expr, given: Expr) => Expr): () => Formula {
  let kernel: Formula | undefined;
  return () => (kernel ??= defineKernel({ outputs: { result: build(column('x'), column('given')) } }));
}

function oneByOne(kernel: () => Formula): Binary {
  let compiled: ReturnType<typeof rowFunction> | undefined;
  return (x, given) => (compiled ??= rowFunction(kernel(), ['x', 'given']))(x, given)[0];
}

/** The time value at a deviation, which is volatility times the root of time. */
export const valueAt: Binary = /* @__PURE__ */ oneByOne(
  /* @__PURE__ */ definedOnUse((x, deviation) => blackFormula({ ...outOfTheMoney(x), deviation })),
);

const inversion = /* @__PURE__ */ definedOnUse((x, value) => {
  const isValid = and(gt(value, 0), lt(value, min(x, 1)));
  return select(isValid, blackDeviation(outOfTheMoney(x), value, isValid), NaN);
});

/** The deviation that gives a time value, or NaN if none does. */
export const deviationAt: Binary = /* @__PURE__ */ oneByOne(inversion);

/** The same for many strikes. */
export const deviationsAt = (x: Float64Array, given: Float64Array): Float64Array =>
  runSync(inversion(), { rows: x.length, columns: { x, given } }).outputs.result;

/** The derivative of the value in the deviation. */
export const vegaAt: Binary = (x, deviation) =>
  Math.exp(-0.5 * (Math.log(x) / deviation - deviation / 2) ** 2) / Math.sqrt(2 * Math.PI);
