// Regression anytime without sampling. Each cube projects the next date's Y on Hermite polynomials, by a Gauss rule
// that covers the cube and one step beyond it. It then carries that polynomial back through the step, by Runge and
// Kutta's rule on the whole generator. Under constant coefficients, that gives the polynomial's Gaussian moments.
import {
  elementsOf,
  add,
  broadcast,
  concat,
  defineKernel,
  div,
  dot,
  gather,
  iota,
  lookup,
  loop,
} from '@kolmo/kernel';
import { matVec, max, min, mul, parameter, row, scatter, select, neg, sqrt, square } from '@kolmo/kernel';
import { gradient, independent, stack, sub, unset, type Expr, type Kernel, type Value } from '@kolmo/kernel';
import { polynomialAt, sumOfProducts, termCount } from '@kolmo/surrogates/expectation';
import { fineDesign, gaussDesign, scatteredDesign, type Design } from './design.js';
import { type Geometry, type Site } from './geometry.js';
import { finiteOrZero } from './frame.js';
import { hermiteAt, HermiteSeries } from './hermite.js';
import { cubeCentre, DATE, type Scheme } from './scheme.js';

/** The degree to which a cube's own polynomial is cut where it must reach past the grid. */
const OUTSIDE_DEGREE = 2;
/** The most that the polynomial's variation may add through the driver in a step, as a share of the labels' range. */
const TAMING = 0.15;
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
  /** The design's deviations, which cover the cube and one step from it, and their inverses. */
  readonly #deviations: readonly Expr[];
  readonly #gains: readonly Expr[];

  constructor(
    readonly geometry: Geometry,
    readonly series: HermiteSeries,
    readonly design: Nodes,
    readonly isLast: boolean,
  ) {
    const { h, axes } = geometry;
    this.#centre = cubeCentre(row(), axes.length);
    const site = geometry.site(DATE, this.#centre, mul(0.5, h));
    const { drift, factor } = geometry.motion(DATE, site);
    const pushes = this.#pushes(site);
    this.#deviations = axes.map((i) =>
      sqrt(add(1 / 12, mul(h, covariance(factor, i, i)), square(mul(h, add(drift[i], pushes[i]))))),
    );
    this.#gains = this.#deviations.map((deviation) => div(1, deviation));
  }

  /** The driver's slope in the gradient acts as a drift. A design that fell short of it would be unstable. */
  #pushes(site: Site): Value[] {
    const { geometry } = this;
    const { axes, equation } = geometry;
    if (!equation.usesZ || equation.usesHessian) return axes.map(() => 0);
    const later = this.isLast ? this.#terminalSlope() : this.#meanSlope();
    const slopes = independent(later.gradient);
    const u = { value: later.value, gradient: elementsOf(slopes), hessian: [] };
    const { driver } = geometry.driverAt(
      site,
      u,
      axes.map(() => 1),
    );
    return elementsOf(finiteOrZero(gradient(driver, slopes).gradient));
  }

  #terminalSlope(): { value: Expr; gradient: Expr } {
    const position = independent(stack(this.#centre));
    const { x } = this.geometry.site(add(DATE, 1), elementsOf(position));
    return gradient(this.geometry.equation.terminal(x), position);
  }

  /** The first coefficients of the cube's later polynomial are its mean and mean gradient. */
  #meanSlope(): { value: Expr; gradient: Expr } {
    const { terms, dimension } = this.series;
    const own = (k: Value): Expr => lookup('later', add(mul(row(), terms.length + dimension), k));
    return {
      value: own(0),
      gradient: mul(own(add(1, iota(dimension))), own(add(terms.length, iota(dimension)))),
    };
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
  #later(position: readonly Expr[]): { y: Expr; isInside: Expr } {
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
    return { y: add(part(0, low), select(isInside, part(low, size), 0)), isInside };
  }

  /** How fast the coefficients change going back in time, at `elapsed` after the date. */
  #rate(coefficients: Expr, elapsed: Expr, limit: Expr): Expr {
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
    const means = { value: gather(coefficients, 0), gradient: axes.map((i) => gather(coefficients, 1 + i)) };
    const rates = atNodes(design, (node) => {
      const u = {
        value: gather(values, node),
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
      // A polynomial overshoots at the far nodes, and a nonlinear driver would feed on that until it overflowed.
      // The limit grows as 1 / h, so it binds on coarse grids alone.
      const usual = geometry.driverAt(site, { ...u, ...means }, gains).driver;
      const excess = sub(geometry.driverAt(site, u, gains).driver, usual);
      return add(generator, usual, min(max(excess, neg(limit)), limit));
    });
    return this.#projected(design, rates);
  }

  /** The next date's Y at the nodes, and its range over those that are on the grid. */
  #labels(nodes: Nodes): { labels: Expr; lowest: Expr; highest: Expr } {
    const { geometry, isLast } = this;
    const middle = isLast ? this.#terminalSlope().value : this.#meanSlope().value;
    return loop({
      count: nodes.size,
      state: { labels: unset(nodes.size), lowest: middle, highest: middle },
      step: ({ labels, lowest, highest }, node) => {
        const site = geometry.site(add(DATE, 1), this.#position(nodes, node));
        const found = isLast ? undefined : this.#later(site.position);
        const label = geometry.lifted(site, found?.y ?? geometry.equation.terminal(site.x));
        const known = found ? select(found.isInside, label, middle) : label;
        return {
          labels: scatter(labels, node, label),
          lowest: min(lowest, known),
          highest: max(highest, known),
        };
      },
    });
  }

  /** Takes its labels at `nodes`. */
  kernel(nodes: Nodes): Kernel<'numbers'> {
    const { geometry } = this;
    const { labels, lowest, highest } = this.#labels(nodes);
    const later = this.#projected(nodes, labels);
    const limit = div(mul(TAMING, sub(highest, lowest)), geometry.h);
    const { coefficients } = loop({
      count: RUNGE_KUTTA['stage.times'].length,
      state: { coefficients: later, slope: broadcast(0, later.length) },
      step: (before, stage) => {
        const covered = mul(geometry.h, lookup('stage.times', stage));
        const trial = add(later, mul(covered, before.slope));
        const slope = this.#rate(trial, sub(geometry.h, covered), limit);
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

async function prepare(geometry: Geometry, series: HermiteSeries): Promise<Prepared> {
  const design = gaussDesign(series.dimension, series.degree);
  const isScattered = geometry.equation.jumps && series.dimension > 1;
  const fine = await (isScattered ? scatteredDesign : fineDesign)(series.dimension, series.degree);
  const nodes = { name: 'design', size: design.size };
  const step = (isLast: boolean): CubeStep => new CubeStep(geometry, series, nodes, isLast);
  const finest = fine ? { name: 'fine', size: fine.size } : nodes;
  return {
    last: step(true).kernel(finest),
    // On a line, every date can afford the fine design.
    earlier: step(false).kernel(series.dimension === 1 ? finest : nodes),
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
      prepared ??= await prepare(geometry, series);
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
