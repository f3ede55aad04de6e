// RawBfst (Bender and Schweizer, 2021) inside the explicit scheme of Fahim, Touzi and Warin (2011):
// y = m + h f(t, x, m, z, Γ), where m, z and Γ are E[y(X')] under the weights of order 0, 1 and 2.
import { add, mul, type Kernel } from '@kolmo/kernel';
import { regressAnytime, termsUpTo } from '@kolmo/surrogates/expectation';
import type { Geometry } from './geometry.js';
import { fitCubes, near, samplingKernel } from './sampled.js';
import { DATE, numbersAt, onLastStep, type Scheme } from './scheme.js';

/** How far c₁ is above the theorem's c*. The authors' 4,320 = 2 c₁ in five dimensions has this ratio. */
const EXCESS = 1.1;

/** The theorem's samples for each cube, ⌈2 c₁ log(1 / h)⌉, and the middle of its range for the threshold. */
export function rawBfstTheorem(
  dimension: number,
  degree: number,
  steps: number,
): { samples: number; threshold: number } {
  const supremum = termsUpTo(dimension, degree)
    .map((term) => term.reduce((product, power) => product * (2 * power + 1), 1))
    .reduce((a, b) => a + b);
  const c1 = Math.ceil(EXCESS * (2 / 3 + (8 / 3) * supremum));
  return { samples: Math.ceil(2 * c1 * Math.log(Math.max(steps, 2))), threshold: (1 - EXCESS ** -0.5) / 2 };
}

export function rawBfstScheme(
  geometry: Geometry,
  degree: number,
  threshold: number,
  samples: (steps: number) => number,
): Scheme {
  const estimator = regressAnytime({ dimension: geometry.axes.length, degree, threshold });
  const edges = geometry.axes.map(() => 2);
  const read: Scheme['read'] = (date, site, centre, coefficients) => {
    const u = estimator.expectations(coefficients, geometry.step(date, site, centre));
    const { z, driver } = geometry.driverAt(site, u, edges);
    return { y: add(u.value, mul(geometry.h, driver)), z };
  };
  let kernel: Kernel<never, 'sums'> | undefined;
  return {
    width: estimator.size,
    read,
    stepBack(work) {
      kernel ??= samplingKernel(geometry, estimator, (_, position) => {
        const next = add(DATE, 1);
        const { rank, centre } = geometry.locate(next, position);
        const held = read(
          next,
          geometry.site(next, near(position, centre)),
          centre,
          numbersAt('later', rank, estimator.size),
        );
        const site = geometry.site(next, position);
        return geometry.lifted(site, onLastStep(geometry.equation.terminal(site.x), held.y));
      });
      // The innovations that are cut off have a chance of about h⁴, and far less than any error on coarse grids.
      const cutOff = Math.sqrt(8 * Math.log(Math.max(work.steps, 4)));
      const values = { samples: samples(work.steps), later: work.later, cutOff };
      return fitCubes(work, estimator, kernel, values, (cube, fit) =>
        work.table.set(fit, cube * estimator.size),
      );
    },
  };
}
