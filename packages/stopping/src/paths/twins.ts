import { neg, type Expr } from '@kolmo/kernel';
import type { Dynamics } from '@kolmo/sde/engine';

/** A path and, if there are two, its mirror image, which takes the same normal draws with the other sign. */
export function twinsOf(one: Dynamics<unknown>): Dynamics<unknown[]> {
  const signed = (normals: Expr, twin: number): Expr => (twin === 0 ? normals : neg(normals));
  const { factors, dateFactors, exact, scalesWithSpot, asset } = one;
  const twins: Dynamics<unknown[]> = {
    factors,
    dateFactors,
    exact,
    scalesWithSpot,
    asset,
    initial: [one.initial],
    step: (paths, step, normals) => paths.map((path, twin) => one.step(path, step, signed(normals, twin))),
    arrive: (paths, interval, normals) =>
      paths.map((path, twin) => one.arrive!(path, interval, signed(normals, twin))),
    observe: ([path]) => one.observe(path),
  };
  if (!one.payDividend) return twins;
  return { ...twins, payDividend: (paths, exDate) => paths.map((path) => one.payDividend!(path, exDate)) };
}
