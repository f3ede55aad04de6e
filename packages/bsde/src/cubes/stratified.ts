// Stratified regression (Gobet, López-Salas, Turkedjiev and Vázquez, 2016). Paths start in each cube and run to the
// horizon, collecting the driver; Z and then Y are regressed now, on polynomials of the starting point.
import { add, ge, intParameter, iota, lookup, loop, lt, mul, select, sub, toInt } from '@kolmo/kernel';
import type { Expr, Kernel } from '@kolmo/kernel';
import { regressNow, type Derivatives } from '@kolmo/surrogates/expectation';
import type { Geometry, Site } from './geometry.js';
import { CUBE, drawStep, fitCubes, near, samplingKernel, type Stream } from './sampled.js';
import { DATE, type Scheme } from './scheme.js';

/** Wider than any draw. */
const NO_CUT_OFF = 10;

export function stratifiedScheme(
  geometry: Geometry,
  degree: number,
  samples: (steps: number) => number,
): Scheme {
  const { equation, h, axes } = geometry;
  const dimension = axes.length;
  const [level, slope] = ([0, 1] as const).map((order) => regressNow({ dimension, degree, order }));
  // The fit of Y takes the place of the unweighted part of the fit of Z.
  const width = slope.size;
  const edges = axes.map(() => 2);
  const fitted = (date: Expr, site: Site, centre: readonly Expr[], numbers: Expr): Derivatives =>
    slope.expectations(numbers, geometry.step(date, site, centre));
  const stored = (date: Expr, rank: Expr): Expr =>
    lookup('tables', add(toInt(lookup('starts', date)), mul(rank, width), iota(width)));
  const steps = intParameter('steps');

  /** The terminal value plus the driver along a path from the next date on, and that date's Y. */
  function follow(start: Expr[], stream: Stream): { total: Expr; first: Expr } {
    const valueAt = (date: Expr, position: Expr[]): { y: Expr; u: Derivatives; stops: Expr } => {
      const { rank, centre } = geometry.locate(date, position);
      const site = geometry.site(date, position);
      const u = fitted(date, geometry.site(date, near(position, centre)), centre, stored(date, rank));
      const held = select(ge(date, steps), equation.terminal(site.x), u.value);
      const y = geometry.lifted(site, held);
      return { y, u, stops: select(lt(held, y), 1, select(ge(date, steps), 1, 0)) };
    };
    const first = valueAt(add(DATE, 1), start);
    const { total } = loop({
      count: sub(steps, add(DATE, 1)),
      state: {
        position: start,
        stream,
        gradient: [...first.u.gradient],
        going: sub(1, first.stops),
        total: mul(first.stops, first.y),
      },
      step(before, k) {
        const date = add(DATE, k, 1);
        const site = geometry.site(date, before.position);
        const moved = drawStep(geometry.step(date, site, before.position), before.position, before.stream);
        const next = valueAt(add(date, 1), moved.position);
        const { driver } = geometry.driverAt(
          site,
          { value: next.y, gradient: before.gradient, hessian: [] },
          edges,
        );
        return {
          position: moved.position,
          stream: moved.stream,
          gradient: [...next.u.gradient],
          going: mul(before.going, sub(1, next.stops)),
          total: add(before.total, mul(before.going, add(mul(h, driver), mul(next.stops, next.y)))),
        };
      },
    });
    return { total, first: first.y };
  }

  const zKernel = (): Kernel<never, 'sums'> =>
    samplingKernel(geometry, slope, (_, end, stream) => follow(end, stream).total);
  const yKernel = (): Kernel<never, 'sums'> =>
    samplingKernel(geometry, level, ({ position, centre }, end, stream) => {
      const { total, first } = follow(end, stream);
      const site = geometry.site(DATE, position);
      const u = { ...fitted(DATE, site, centre, stored(DATE, CUBE)), value: first };
      return add(total, mul(h, geometry.driverAt(site, u, edges).driver));
    });

  let kernels: Kernel<never, 'sums'>[] | undefined;
  return {
    width,
    read(date, site, centre, numbers) {
      const u = fitted(date, site, centre, numbers);
      return { y: u.value, z: geometry.driverAt(site, u, edges).z };
    },
    async stepBack(work) {
      kernels ??= [zKernel(), yKernel()];
      const values = {
        samples: samples(work.steps),
        tables: work.tables,
        starts: work.starts,
        cutOff: NO_CUT_OFF,
      };
      const keep = (cube: number, fit: Float64Array): void => work.table.set(fit, cube * width);
      await fitCubes(work, slope, kernels[0], values, keep);
      return fitCubes(work, level, kernels[1], values, keep);
    },
  };
}
