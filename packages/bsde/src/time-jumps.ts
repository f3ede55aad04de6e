// A formula that jumps in time, such as a volatility by periods, can fall between the same dates on several grids.
// They then agree and are all wrong, so the error of misplacing each jump is measured apart from refinement.
import { column, concat, defineKernel, parameter, runSync, square, type Kernel } from '@kolmo/kernel';
import { mean } from '@kolmo/math';
import { structureCache } from '@kolmo/sde/engine';
import type { Equation } from './equation.js';
import { stateAt } from './forward.js';
import { scaleOf, type Estimate, type Point } from './solver.js';

const TIMES = 4096;
const kernels = structureCache<Kernel<'rates'>>();

/** The driver, then each coordinate's drift, then each one's variance. */
function ratesKernel({ forward, driver, usesHessian }: Equation): Kernel<'rates'> {
  const { dimension } = forward;
  const [t, state] = [column('t'), parameter('at.state', dimension)];
  const hessian = usesHessian ? parameter('at.hessian', dimension ** 2) : undefined;
  const at = { t, x: forward.pointOf(state), y: parameter('at.y'), z: parameter('at.z', dimension), hessian };
  const { drift, diffusion } = forward.coefficients(t, state);
  return defineKernel({ outputs: { rates: concat(driver(at), drift, square(diffusion)) } });
}

/** About what Y at a point changes by if each later jump moves by half a step. */
export function timeJumpError(
  equation: Equation,
  { t: from, x }: Point,
  found: Pick<Estimate, 'value' | 'z'>,
  steps: number,
): number {
  if (!equation.jumpsInTime) return 0;
  const { forward } = equation;
  const { dimension, horizon } = forward;
  const t = new Float64Array(TIMES).map((_, k) => from + ((horizon - from) * (k + 0.5)) / TIMES);
  const parameters = {
    ...forward.values,
    'at.state': stateAt(forward, x),
    'at.y': found.value,
    'at.z': found.z,
    ...(equation.usesHessian && { 'at.hessian': new Float64Array(dimension ** 2) }),
  };
  const kernel = kernels(equation.key, () => ratesKernel(equation));
  const { rates } = runSync(kernel, { rows: TIMES, columns: { t }, parameters }).outputs;
  const over = (rate: number): Float64Array => t.map((_, k) => rates[k * (1 + 2 * dimension) + rate]);
  const variation = (rate: number): number =>
    over(rate).reduce((total, now, k, all) => total + (k > 0 ? Math.abs(now - all[k - 1]) : 0), 0);
  const shares = x.map((at, i) => {
    const variance = (horizon - from) * mean(over(1 + dimension + i));
    if (variance === 0) return variation(1 + i) / (Math.abs(at) || 1);
    return variation(1 + i) / Math.sqrt(variance) + variation(1 + dimension + i) / (2 * variance);
  });
  return ((variation(0) + Math.max(...shares) * scaleOf(found, horizon, 0)) * horizon) / (2 * steps);
}
