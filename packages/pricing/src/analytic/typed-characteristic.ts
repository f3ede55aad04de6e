// A characteristic function typed as a formula. Formulas are real, so its graph is rebuilt in complex arithmetic.
import { complex, constant, defineKernel, formula, InputError, mul, parameter } from '@kolmo/kernel';
import { postorder, runSync, sub, toReal } from '@kolmo/kernel';
import type { Complex, Expr, Kernel } from '@kolmo/kernel';
import { parametersSchema, structureCache } from '@kolmo/sde/engine';
import * as z from 'zod';
import type { CharacteristicFunction } from './characteristic.js';

/** A model for European options, given by the law of its log return. */
export interface CharacteristicModel {
  readonly type: 'characteristic';
  /**
   * ln E[exp(i u X)] at time `t`, in `u`, `i`, `t` and the parameters. The drift of X does not matter: the
   * price is the forward times exp(X) / E[exp(X)].
   */
  readonly logCharacteristic: string;
  readonly parameters?: Readonly<Record<string, number>> | undefined;
}

export const characteristicSchema = z.strictObject({
  type: z.literal('characteristic'),
  logCharacteristic: z.string(),
  parameters: parametersSchema
    .pipe(z.record(z.string(), z.number()))
    .refine(
      (parameters) => !['u', 'i', 't'].some((name) => Object.hasOwn(parameters, name)),
      'must not use the names u, i and t, which are taken',
    )
    .optional(),
});

const field = 'model.logCharacteristic';
const I = /* @__PURE__ */ complex.of(0, 1);

const wave = (x: Complex, sign: number): Complex => complex.exp(complex.mul(sign, I, x));

const OPERATIONS: Readonly<Record<string, (...args: Complex[]) => Complex>> = {
  add: complex.add,
  sub: complex.sub,
  mul: complex.mul,
  div: complex.div,
  neg: complex.neg,
  sqrt: complex.sqrt,
  exp: complex.exp,
  expm1: complex.expm1,
  log: complex.log,
  log1p: complex.log1p,
  pow: (base, exponent) => complex.exp(complex.mul(exponent, complex.log(base))),
  cos: (x) => complex.mul(0.5, complex.add(wave(x, 1), wave(x, -1))),
  sin: (x) => complex.mul(-0.5, I, complex.sub(wave(x, 1), wave(x, -1))),
};

/** The value of a real graph when some of its leaves are complex. */
function inComplex(root: Expr, leaves: ReadonlyMap<Expr, Complex>): Complex {
  const values = new Map(leaves);
  const valueOf = (node: Expr): Complex => values.get(node) ?? complex.of(node);
  for (const node of postorder([root])) {
    if (!node.args.some((arg) => values.has(arg))) continue;
    if (!Object.hasOwn(OPERATIONS, node.op) || node.length > 0) {
      const message = `${field} may apply only + - * / ^ sqrt exp expm1 log log1p sin cos to the complex u and i, got ${node.op}.`;
      throw new InputError(message, { field });
    }
    values.set(node, OPERATIONS[node.op](...node.args.map(valueOf)));
  }
  return valueOf(root);
}

/** The formula as a function of z = i u. */
function typedFunction(
  { logCharacteristic }: CharacteristicModel,
  t: Expr,
  parameters: Readonly<Record<string, Expr>>,
): (z: Complex) => Complex {
  const [u, i] = [parameter('u'), parameter('i')];
  const typed = toReal(formula(logCharacteristic, { ...parameters, t, u, i }, { field }));
  if (typed.length > 0) throw new InputError(`${field} must give one value, not a list.`, { field });
  return (order) =>
    inComplex(
      typed,
      new Map([
        [u, complex.mul(-1, I, order)],
        [i, I],
      ]),
    );
}

const keyOf = ({ logCharacteristic, parameters = {} }: CharacteristicModel): string =>
  JSON.stringify([logCharacteristic, Object.keys(parameters)]);

const known = /* @__PURE__ */ structureCache<CharacteristicFunction>();
const checks = /* @__PURE__ */ structureCache<Kernel<'origin' | 'phase' | 'bend'>>();

export function typedCharacteristic(model: CharacteristicModel): CharacteristicFunction {
  checkTyped(model);
  return known(keyOf(model), () => ({
    parameters: Object.keys(model.parameters ?? {}),
    logMoment(order, t, parameters) {
      const at = typedFunction(model, t, parameters);
      return complex.sub(at(order), complex.mul(at(complex.of(1)).re, order));
    },
  }));
}

/** Catches the usual slips: the function typed without its logarithm, and a price that has no mean. */
function checkTyped(model: CharacteristicModel): void {
  const { parameters = {} } = model;
  const kernel = checks(keyOf(model), () => {
    const inputs = Object.fromEntries(Object.keys(parameters).map((name) => [name, parameter(name)]));
    const at = typedFunction(model, constant(1), inputs);
    const [origin, atOne, atHalf] = [0, 1, 0.5].map((order) => at(complex.of(order)));
    const bend = sub(mul(0.5, atOne.re), atHalf.re);
    return defineKernel({ outputs: { origin: complex.abs(origin), phase: atOne.im, bend } });
  });
  const { origin, phase, bend } = runSync(kernel, { rows: 1, parameters }, { device: 'js' }).outputs;
  if (origin[0] > 1e-9) {
    throw new InputError(
      `${field} must be 0 at u = 0, got ${origin[0]}. Type the logarithm of the function.`,
      { field },
    );
  }
  if (!(Math.abs(phase[0]) < 1e-9 && bend[0] > -1e-12 && bend[0] < Infinity)) {
    const message = `${field} must be real, finite and convex from u = 0 to u = -i, or the price has no mean. Check its signs and parameters.`;
    throw new InputError(message, { field });
  }
}
