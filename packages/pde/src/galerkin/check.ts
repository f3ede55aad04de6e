// A small residual does not prove a small error, so the error itself is estimated. To first order it solves the
// equation linearised at the fit, with the residual as its source, and Feynman and Kac give that as a mean over paths.
// For a control or stopping problem this is the value of the fit's own policy, less the fit.
import { add, defineKernel, div, drawNormals, drawUniform, exp, gather, gradient } from '@kolmo/kernel';
import { independent } from '@kolmo/kernel';
import { iota, loop, max, min, mul, parameter, randomStream, row, run, select, slice } from '@kolmo/kernel';
import { sqrt, square } from '@kolmo/kernel';
import { bits, seedParameters, sub, toExpr, type Expr, type Kernel, type RunOptions } from '@kolmo/kernel';
import { type Runtime } from '@kolmo/kernel';
import { bind, parametersOf, type BoundNetwork } from '@kolmo/nn';
import type { Reference } from '../accuracy.js';
import { STREAMS } from '../sampling.js';
import type { Examination } from '../examination.js';
import { refuseNotFinite } from '../task.js';
import type { Equation, Site } from './equation.js';
import { isStopping, paidAt } from './losses.js';
import { jetsAt, startOf, unitParameters, valueAt, type Fit } from './model.js';

const STEPS = 48;
const PATH_BITS = 7;
export const CHECK_PATHS = 2 ** PATH_BITS;

/** The residual at a site, with the linearised equation's coefficients there. */
function linearised(
  equation: Equation,
  u: BoundNetwork,
  site: Site,
  substream: Expr,
): Record<'value' | 'residual' | 'growth' | 'drift' | 'diffusion', Expr> {
  const { dimension } = equation.forward;
  const [jet] = jetsAt(equation, u, site, [randomStream({ stream: STREAMS.directions, substream })]);
  const [value, slopes] = [independent(jet.value), independent(jet.slopes)];
  const hessian =
    equation.usesHessian && 'hessian' in jet.second ? independent(jet.second.hessian) : undefined;
  const left = equation.operator(site, { ...jet, value, slopes, second: hessian ? { hessian } : jet.second });
  const { value: residual, gradient: by } = gradient(left, [value, slopes, ...(hessian ? [hessian] : [])]);
  const diffusion = hessian
    ? sqrt(max(mul(2, gather(by[2], mul(iota(dimension), dimension + 1))), 0))
    : equation.coefficients(site).diffusion;
  return { value, residual, growth: by[0], drift: by[1], diffusion };
}

function kernelOf(equation: Equation, parts: Fit['parts'], count: number): Kernel {
  const { box, forward, obstacle } = equation;
  const { u } = bind(parts);
  const unit = slice(
    parameter('check.units', count * box.size),
    mul(bits.shiftRight(row(), PATH_BITS), box.size),
    box.size,
  );
  const start = startOf(equation, unit);
  const { place } = start;
  // Each path has its own offset among times that crowd towards the horizon, so no time escapes the check.
  const [offset, stream] = drawUniform(randomStream({ stream: STREAMS.check }));
  const leftAt = (k: Expr): Expr => mul(place.remaining, square(sub(1, div(min(max(k, 0), STEPS), STEPS))));
  const end = loop({
    count: STEPS + 1,
    state: { stream, state: start.state, weight: toExpr(1), error: toExpr(0) },
    step({ stream: draws, state, weight, error }, k) {
      const [before, now, after] = [-2, -1, 0].map((shift) => leftAt(add(k, offset, shift)));
      const site = { place, t: sub(parameter('horizon'), now), state };
      const here = linearised(equation, u, site, k);
      const dt = sub(now, after);
      const [normals, next] = drawNormals(draws, forward.dimension);
      const moved = add(state, mul(here.drift, dt), mul(here.diffusion, sqrt(dt), forward.mix(normals)));
      const onward = {
        stream: next,
        state: moved,
        weight: mul(weight, exp(mul(here.growth, dt))),
        error: add(error, mul(weight, here.residual, 0.5, sub(before, after))),
      };
      if (!obstacle) return onward;
      const above = sub(here.value, obstacle(site));
      const stops = isStopping(equation, above, here.residual);
      const stopped = sub(error, mul(weight, above));
      return {
        ...onward,
        weight: select(stops, 0, onward.weight),
        error: select(stops, stopped, onward.error),
      };
    },
  });
  const last = { place, t: parameter('horizon'), state: end.state };
  const error = add(end.error, mul(end.weight, sub(paidAt(equation, last), valueAt(equation, u, last))));
  return defineKernel({ sums: { error, squares: square(error), fitted: valueAt(equation, u, start) } });
}

/** Gives each fit's own values at the checked points, corrected by their estimated errors. */
export function residualCheck(
  equation: Equation,
  parts: Fit['parts'],
  { units, count, seed }: Examination,
): (fit: Fit, options: RunOptions) => Promise<Reference & { runtime: Runtime }> {
  const kernel = kernelOf(equation, parts, count);
  return async (fit, options) => {
    const given = { ...equation.values, ...seedParameters(seed), 'check.units': units };
    const parameters = { ...given, ...unitParameters(fit), ...parametersOf(fit) };
    const { sums, runtime } = await run(
      kernel,
      { rows: count * CHECK_PATHS, groupRows: CHECK_PATHS, parameters },
      { ...options, precision: 'float64' },
    );
    const errors = sums.error.map((sum) => sum / CHECK_PATHS);
    if (!errors.every(Number.isFinite)) refuseNotFinite('residuals');
    return {
      values: errors.map((error, k) => sums.fitted[k] / CHECK_PATHS + error),
      standardErrors: errors.map((error, k) =>
        Math.sqrt(Math.max(sums.squares[k] / CHECK_PATHS - error ** 2, 0) / (CHECK_PATHS - 1)),
      ),
      runtime,
    };
  };
}
