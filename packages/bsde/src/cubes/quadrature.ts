// Regression anytime without sampling. Each cube projects the next date's Y on Hermite polynomials, by a Gauss rule
// that covers the cube and one step beyond it. It then carries that polynomial back through the step, by Runge and
// Kutta's rule on the whole generator. Under constant coefficients, that gives the polynomial's Gaussian moments.
import {
  add,
  broadcast,
  concat,
  defineKernel,
  div,
  dot,
  gather,
  iota,
  largest,
  lookup,
  loop,
} from '@kolmo/kernel';
import {
  matVec,
  max,
  min,
  mul,
  parameter,
  row,
  scatter,
  select,
  smallest,
  sqrt,
  square,
} from '@kolmo/kernel';
import { stack, sub, unset, type Expr, type Kernel } from '@kolmo/kernel';
import { polynomialAt, sumOfProducts, termCount } from '@kolmo/surrogates/expectation';
import { fineDesign, gaussDesign, type Design } from './design.js';
import { elementsOf, type Geometry } from './geometry.js';
import { hermiteAt, HermiteSeries } from './hermite.js';
import { cubeCentre, DATE, type Scheme } from './scheme.js';

/** The degree to which a cube's own polynomial is cut where it must reach past the grid. */
const OUTSIDE_DEGREE = 2;
/** How far the driver's y may leave the range of the labels, as a share of that range. */
const SLACK = 0.1;
const RUNGE_KUTTA = { 'stage.times': [0, 1 / 2, 1 / 2, 1], 'stage.weights': [1 / 6, 1 / 3, 1 / 3, 1 / 6] };

/** The parameters `NAME.nodes` and `NAME.projection`. */
interface Nodes {
  readonly name: string;
  readonly size: number;
}

const atNodes = ({ size }: Nodes, value: (node: Expr) => Expr): Expr =>
  loop({ count: size, state: unset(size), step: (values, node) => scatter(values, node, value(node)) });

const covariance = (factor: readonly Expr[][], i: number, j: number): Expr =>
  sumOfProducts(factor[i].map((entry, k) => [entry, factor[j][k]]));

/** The formulas of one cube's step. A row is a cube. */
class CubeStep {
  readonly #centre: readonly Expr[];
  /** Those of a uniform point of the cube after one step, and their inverses. */
  readonly #deviations: readonly Expr[];
  readonly #gains: readonly Expr[];

  constructor(
    readonly geometry: Geometry,
    readonly series: HermiteSeries,
    readonly design: Nodes,
  ) {
    const { h, axes } = geometry;
    this.#centre = cubeCentre(row(), axes.length);
    const { drift, factor } = geometry.motion(DATE, geometry.site(DATE, this.#centre, mul(0.5, h)));
    this.#deviations = axes.map((i) =>
      sqrt(add(1 / 12, mul(h, covariance(factor, i, i)), square(mul(h, drift[i])))),
    );
    this.#gains = this.#deviations.map((deviation) => div(1, deviation));
  }

  #position({ name }: Nodes, node: Expr): Expr[] {
    const first = mul(node, this.#centre.length);
    return this.#centre.map((middle, i) =>
      add(middle, mul(this.#deviations[i], lookup(`${name}.nodes`, add(first, i)))),
    );
  }

  #projected({ name, size }: Nodes, values: Expr): Expr {
    return matVec(parameter(`${name}.projection`, this.series.terms.length * size), values);
  }

  /** The next date's polynomials at a position. */
  #later(position: readonly Expr[]): Expr {
    const { rank, centre, isInside } = this.geometry.locate(add(DATE, 1), position);
    const size = this.series.terms.length;
    const first = mul(select(isInside, rank, row()), size + position.length);
    const offsets = position.map((at, i) => sub(at, select(isInside, centre[i], this.#centre[i])));
    const termsAt = this.series.termsAt(
      offsets.map((offset, i) => mul(offset, lookup('later', add(first, size + i)))),
    );
    const part = (from: number, to: number): Expr =>
      dot(lookup('later', add(first, from, iota(to - from))), termsAt(from, to - from));
    const low = termCount(position.length, OUTSIDE_DEGREE);
    return add(part(0, low), select(isInside, part(low, size), 0));
  }

  /** How fast the coefficients change going back in time, at `elapsed` after the date. */
  #rate(coefficients: Expr, elapsed: Expr, limited: (y: Expr) => Expr): Expr {
    const { geometry, series, design } = this;
    const [{ axes }, gains] = [geometry, this.#gains];
    const derivatives = axes.map((i) => series.derivative(coefficients, i, 1));
    const values = series.atNodes(coefficients, 0, design.size);
    const slopes = derivatives.map((derivative) => series.atNodes(derivative, 1, design.size));
    const curvatures = axes.map((i) =>
      axes
        .slice(0, i + 1)
        .map((j) => series.atNodes(series.derivative(derivatives[i], j, 2), 2, design.size)),
    );
    const rates = atNodes(design, (node) => {
      const u = {
        value: limited(gather(values, node)),
        gradient: slopes.map((slope) => gather(slope, node)),
        hessian: axes.map((i) => axes.map((j) => gather(curvatures[Math.max(i, j)][Math.min(i, j)], node))),
      };
      const site = geometry.site(DATE, this.#position(design, node), elapsed);
      const { drift, factor } = geometry.motion(DATE, site);
      const diffusion = axes.flatMap((i) =>
        axes
          .slice(0, i + 1)
          .map((j) => [i === j ? 0.5 : 1, gains[i], gains[j], covariance(factor, i, j), u.hessian[i][j]]),
      );
      const generator = sumOfProducts([
        ...axes.map((i) => [gains[i], drift[i], u.gradient[i]]),
        ...diffusion,
      ]);
      return add(generator, geometry.driverAt(site, u, gains).driver);
    });
    return this.#projected(design, rates);
  }

  /** Takes its labels at `nodes`. */
  kernel(nodes: Nodes, isLast: boolean): Kernel<'numbers'> {
    const { geometry } = this;
    const labels = atNodes(nodes, (node) => {
      const site = geometry.site(add(DATE, 1), this.#position(nodes, node));
      return geometry.lifted(site, isLast ? geometry.equation.terminal(site.x) : this.#later(site.position));
    });
    const later = this.#projected(nodes, labels);
    const slack = mul(SLACK, sub(largest(labels), smallest(labels)));
    const { coefficients } = loop({
      count: RUNGE_KUTTA['stage.times'].length,
      state: { coefficients: later, slope: broadcast(0, later.length) },
      step: (before, stage) => {
        const covered = mul(geometry.h, lookup('stage.times', stage));
        const trial = add(later, mul(covered, before.slope));
        // A polynomial overshoots at the far nodes, and a nonlinear driver would feed on that until it overflowed.
        const moved = mul(covered, gather(before.slope, 0));
        const floor = add(sub(smallest(labels), slack), min(moved, 0));
        const ceiling = add(largest(labels), slack, max(moved, 0));
        const slope = this.#rate(trial, sub(geometry.h, covered), (y) => min(max(y, floor), ceiling));
        return {
          slope,
          coefficients: add(before.coefficients, mul(geometry.h, lookup('stage.weights', stage), slope)),
        };
      },
    });
    return defineKernel({ outputs: { numbers: concat(coefficients, stack(this.#gains)) } });
  }
}

interface Prepared extends Record<'last' | 'earlier', Kernel<'numbers'>> {
  readonly values: Record<string, ArrayLike<number>>;
}

const named = (name: string, { nodes, projection }: Design): Prepared['values'] => ({
  [`${name}.nodes`]: nodes,
  [`${name}.projection`]: projection,
});

function prepare(geometry: Geometry, series: HermiteSeries): Prepared {
  const design = gaussDesign(series.dimension, series.degree);
  const fine = fineDesign(series.dimension, series.degree);
  const nodes = { name: 'design', size: design.size };
  const step = new CubeStep(geometry, series, nodes);
  const finest = fine ? { name: 'fine', size: fine.size } : nodes;
  return {
    last: step.kernel(finest, true),
    // On a line, every date can afford the fine design.
    earlier: step.kernel(series.dimension === 1 ? finest : nodes, false),
    values: {
      ...series.values(design),
      ...RUNGE_KUTTA,
      ...named('design', design),
      ...(fine && named('fine', fine)),
    },
  };
}

export function quadratureScheme(geometry: Geometry, degree: number): Scheme {
  const series = new HermiteSeries(geometry.axes.length, degree);
  const size = series.terms.length;
  let prepared: Prepared | undefined;
  return {
    // A cube keeps its coefficients, then the inverse deviations that standardise its design.
    width: size + series.dimension,
    read(_, site, centre, vector) {
      const numbers = elementsOf(vector);
      const gains = numbers.slice(size);
      const point = site.position.map((at, i) => mul(sub(at, centre[i]), gains[i]));
      const u = polynomialAt(series.terms, numbers, hermiteAt(point));
      return { y: u.value, z: geometry.driverAt(site, u, gains).z };
    },
    async stepBack(work) {
      prepared ??= prepare(geometry, series);
      const kernel = work.date === work.steps - 1 ? prepared.last : prepared.earlier;
      const { outputs } = await work.run(kernel, {
        rows: work.count,
        parameters: { ...prepared.values, later: work.later },
      });
      work.table.set(outputs.numbers);
      return 0;
    },
  };
}
