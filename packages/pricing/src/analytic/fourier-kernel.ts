// The Fourier integral as a kernel. A row is a few strikes on one side of the money at one expiry. They share
// one path and the characteristic function's values on it, and the row stops when its terms no longer count.
import {
  abs,
  add,
  broadcast,
  column,
  complex,
  cos,
  defineKernel,
  div,
  exp,
  forwardDerivatives,
} from '@kolmo/kernel';
import {
  formula,
  gt,
  largest,
  log,
  loop,
  max,
  min,
  mul,
  parameter,
  select,
  sin,
  smallest,
} from '@kolmo/kernel';
import { and, or, stopGradient, sub } from '@kolmo/kernel';
import type { Complex, Expr, Kernel } from '@kolmo/kernel';
import type { CharacteristicFunction } from './characteristic.js';
import { chooseContour, packContour, PACKED_CONTOUR_LENGTH, RISE, unpackContour } from './contour.js';

/** `parameters` gives the derivative in each model parameter. `all` adds `expiry`, `forward` and `curvature`. */
export type FourierSlopes = 'none' | 'parameters' | 'all';

/** Strikes that cost each other more than this are too far apart to share a path, and count as failed. */
const MOST_EXCESS = 24;
export const MOST_NODES = 1_000_000;
/** Slopes need more terms than the price, and fewer digits. */
export const SLOPE_SLACK = 1e4;

/** A model's parameter cannot take the name of one of the kernel's own inputs. */
export const parameterInput = (name: string): string => `model.${name}`;

export interface FourierKernels {
  /** If there is one, its output `contour` is a column of the integral. */
  readonly contour: Kernel | undefined;
  readonly integral: Kernel;
}

/**
 * Inputs: the columns `expiry`, `side` and `logStrike`, and the parameters `tolerance`, `mostNodes` and
 * `density`, which divides the step. The model's parameters are columns too if they are `byRow`. Outputs, over the forward:
 * `value`, its two errors, `unfinished` (positive if the nodes ran out), and `slope0`, `slope1` and so on.
 */
function kernelsOf(
  model: CharacteristicFunction,
  slopes: FourierSlopes,
  width: number,
  byRow: boolean,
): FourierKernels {
  const [expiry, side, k] = [column('expiry'), column('side'), column('logStrike', width)];
  const tolerance = parameter('tolerance');
  const inputs = model.parameters.map((name) => (byRow ? column : parameter)(parameterInput(name)));
  const parameters = Object.fromEntries(model.parameters.map((name, j) => [name, inputs[j]]));
  const law = {
    logMoment: (z: Complex) => model.logMoment(z, expiry, parameters),
    hasMoment: model.hasMoment && ((order: Expr) => model.hasMoment!(order, expiry, parameters)),
    envelope: model.envelope && ((z: Complex) => model.envelope!(z, expiry, parameters)),
    isAnalytic: model.isAnalytic ?? false,
  };
  const chosen = chooseContour(law, { side, lowest: smallest(k), highest: largest(k) });
  // A fit is over before an engine has optimised one WebAssembly function this large. Of two halves, it optimises
  // the first while the second is being built.
  const isSplit = slopes === 'parameters';
  const contour = isSplit ? unpackContour(column('contour', PACKED_CONTOUR_LENGTH)) : chosen;
  const { crossing, across, along, opening } = contour;
  const digits = mul(parameter('density'), sub(min(contour.excess, MOST_EXCESS), log(tolerance)));
  const step = div(mul(2 * Math.PI, opening), digits);
  const [coshStep, sinhStep] = ['+', '-'].map((sign) =>
    formula(`(exp(step) ${sign} exp(-step)) / 2`, { step }),
  );

  const variables = { none: [], parameters: inputs, all: [...inputs, expiry] }[slopes];
  const residue = (call: number, put: Expr | number): Expr =>
    select(contour.isBetweenPoles, select(gt(side, 0), call, put), 0);
  const zeros = broadcast(0, width);
  const sums = loop({
    // As the count, the budget would be planned as the usual work, which is a few dozen terms.
    count: MOST_NODES,
    state: {
      cosh: 1,
      sinh: 0,
      weight: div(step, 2 * Math.PI),
      value: broadcast(residue(1, exp(k)), width),
      /** The sum with alternating signs: the difference from the rule with twice the step. */
      alternating: zeros,
      size: zeros,
      slopes: Array.from({ length: variables.length + (slopes === 'all' ? 2 : 0) }, () => zeros),
      unfinished: 1,
      budget: parameter('mostNodes'),
    },
    while: ({ unfinished, budget }) => and(gt(unfinished, 0), gt(budget, 0)),
    step: (state) => {
      const { cosh, sinh } = state;
      const z = complex.of(add(crossing, mul(across, sub(cosh, 1))), mul(along, sinh));
      const velocity = complex.mul(state.weight, complex.of(mul(across, sinh), mul(along, cosh)));
      const weight = complex.div(velocity, complex.mul(z, complex.sub(z, 1)));
      // The path moves with the parameters, but the integral does not depend on the path.
      const node = complex.of(stopGradient(z.re), stopGradient(z.im));
      const { value: moment, derivatives } = forwardDerivatives({ ...law.logMoment(node) }, variables);
      const weights = derivatives.map((slope) => complex.mul(weight, slope));
      if (slopes === 'all') weights.push(complex.mul(weight, z), velocity);

      const modulus = exp(add(moment.re, mul(k, sub(1, z.re))));
      const phase = sub(moment.im, mul(k, z.im));
      const [re, im] = [mul(modulus, cos(phase)), mul(modulus, sin(phase))];
      const addTerm = (total: Expr, { re: a, im: b }: Complex): Expr => add(total, mul(re, b), mul(im, a));
      const term = add(mul(re, weight.im), mul(im, weight.re));
      const value = add(state.value, term);
      const termSize = mul(modulus, add(abs(weight.re), abs(weight.im)));
      const size = add(state.size, termSize);
      // The rest of a tail that falls only as exp(-y) is its first term over the step.
      const negligible = mul(step, max(mul(tolerance, abs(value)), mul(Number.EPSILON, size)));
      const ceiling = law.envelope ? exp(add(law.envelope(node), mul(k, sub(1, z.re)))) : modulus;
      const excesses = [sub(mul(ceiling, add(abs(weight.re), abs(weight.im))), negligible)];
      if (slopes === 'all') {
        // The curvature's terms fall the most slowly.
        const curvature = max(mul(tolerance, step, abs(state.slopes.at(-1)!)), negligible);
        excesses.push(
          sub(mul(modulus, add(abs(velocity.re), abs(velocity.im))), mul(SLOPE_SLACK, curvature)),
        );
      }
      return {
        cosh: add(mul(cosh, coshStep), mul(sinh, sinhStep)),
        sinh: add(mul(sinh, coshStep), mul(cosh, sinhStep)),
        weight: div(step, Math.PI),
        value,
        alternating: sub(term, state.alternating),
        size,
        slopes: weights.map((slopeWeight, j) => addTerm(state.slopes[j], slopeWeight)),
        unfinished: largest(max(excesses[0], ...excesses.slice(1))),
        budget: sub(state.budget, 1),
      };
    },
  });

  // Halving the step squares the error, relative to the integrand's size at the edge of the range of tilts.
  const coarseError = abs(sums.alternating);
  const observedGain = div(coarseError, max(mul(Math.exp(RISE), sums.size), Number.MIN_VALUE));
  const stepError = mul(coarseError, max(exp(div(mul(-Math.PI, contour.provenOpening), step)), observedGain));
  const hasFailed = or(gt(sums.unfinished, 0), gt(contour.excess, MOST_EXCESS));
  const outputs: Record<string, Expr> = {
    value: sums.value,
    unfinished: sums.unfinished,
    ruleError: add(stepError, select(hasFailed, sums.size, 0)),
    roundingError: mul(4 * Number.EPSILON, sums.size, add(2, abs(mul(k, crossing)))),
  };
  sums.slopes.forEach((total, j) => {
    outputs[`slope${j}`] = j === variables.length ? add(total, residue(1, 0)) : total;
  });
  return {
    contour: isSplit ? defineKernel({ outputs: { contour: packContour(chosen) } }) : undefined,
    integral: defineKernel({ outputs }),
  };
}

const kernels = /* @__PURE__ */ new WeakMap<CharacteristicFunction, Map<string, FourierKernels>>();

export function fourierKernels(
  model: CharacteristicFunction,
  slopes: FourierSlopes,
  width: number,
  byRow: boolean,
): FourierKernels {
  const known = kernels.get(model) ?? kernels.set(model, new Map()).get(model)!;
  const key = `${slopes} ${width} ${byRow}`;
  return known.get(key) ?? known.set(key, kernelsOf(model, slopes, width, byRow)).get(key)!;
}
