// Regression later (Glasserman and Yu, 2004) and stochastic grid bundling (Jain and Oosterlee, 2015).
//
// The next date's value is regressed on the next date's state, where it carries no noise, and the fit is then
// integrated over the step in closed form. Bundling does so apart in equally likely cells of this date's state. Both
// need a step that is Gaussian in the scheme's own coordinates, such as log prices.
import { elementsOf, add, defineKernel, div, drawUniform, floor, InputError, iota } from '@kolmo/kernel';
import {
  lookup,
  max,
  min,
  mul,
  normalCdf,
  normalPdf,
  normalQuantile,
  parameter,
  runSync,
} from '@kolmo/kernel';
import { randomStream, row, run, seedParameters, sqrt, square, stack, sub } from '@kolmo/kernel';
import { drawNormals, constant, toInt, toReal, type Expr, type Kernel } from '@kolmo/kernel';
import { structureCache, toFormulas } from '@kolmo/sde/engine';
import { type Estimator, type GaussianStep, regressLater } from '@kolmo/surrogates/expectation';
import { type Chain, family, familyOf, type State } from '../paths/chain.js';
import { columnsOf, DATE, date, stateFrom } from '../paths/states.js';
import { lengthsOf } from '../paths/variables.js';
import type { Scene } from '../problem.js';
import { notFinite } from '../regression/pilot.js';
import { decide, type Rule } from '../rule.js';
import type { Work } from '../work.js';
import type { Teacher } from './teacher.js';

export interface BundleSettings {
  /** Along each coordinate. */
  readonly bundles: number | undefined;
  readonly degree: number | undefined;
  readonly paths: number;
}

const MOST_DIMENSIONS = 6;
const MOST_CELLS = 2 ** 14;
const USUAL_CELLS = 64;

const kernels = /* @__PURE__ */ structureCache<Kernel<never, 'statistics'>>();

/** A path's state as a list of numbers, and the steps between two times, which are affine in their normals. */
class Coordinates {
  readonly chain: Chain;

  constructor(chain: Chain) {
    this.chain = chain;
  }

  of(state: State): Expr[] {
    return Object.values(columnsOf(this.chain, state)).flatMap(elementsOf);
  }

  stateAt(coordinates: readonly Expr[]): State {
    const rest = [...coordinates];
    return stateFrom(this.chain, (_, length) => (length ? stack(rest.splice(0, length)) : rest.shift()!));
  }

  stepped({ path, memory }: State, dt: Expr, normals: Expr): Expr[] {
    const { dynamics, rates } = this.chain.problem.process;
    const step = { number: toInt(0), time: mul(0.5, dt), dt, ...rates.at(toInt(0)) };
    return this.of({ path: toFormulas(dynamics.step(path, step, normals)), memory });
  }

  /** The mean, and by coordinate the loadings on each normal. */
  law(state: State, dt: Expr): { mean: Expr[]; factor: Expr[][] } {
    const { factors } = this.chain.problem.process.dynamics;
    const at = (unit: number): Expr[] =>
      this.stepped(state, dt, stack(Array.from({ length: factors }, (_, k) => Number(k === unit))));
    const [mean, moved] = [at(-1), Array.from({ length: factors }, (_, unit) => at(unit))];
    return { mean, factor: mean.map((centre, i) => moved.map((point) => sub(point[i], centre))) };
  }
}

function dimensionOf(chain: Chain): number {
  const { process, memory, regimes } = chain.problem;
  const { dynamics, exact, rates, model } = process;
  const isGaussian = exact && rates.flat && !!dynamics.moveTo && dynamics.dateFactors === 0 && chain.isDirect;
  const dimension = isGaussian ? new Coordinates(chain).of(chain.today()).length : 0;
  if (dimension === dynamics.factors && dimension <= MOST_DIMENSIONS && !memory && regimes === 1)
    return dimension;
  const message =
    `algorithm needs Gaussian steps to regress later: a model such as Black-Scholes or Ornstein-Uhlenbeck with at most ${MOST_DIMENSIONS} ` +
    `assets, flat rates and no cash dividends, and a product with one regime and no state. This ${model.type} problem is not one.`;
  throw new InputError(message, { field: 'algorithm' });
}

export function laterInBundles(
  chain: Chain,
  settings: BundleSettings,
  work: Work,
): { teach: Teacher; rule: Rule } {
  const { problem } = chain;
  const dimension = dimensionOf(chain);
  const { bundles = Math.max(Math.floor(USUAL_CELLS ** (1 / dimension) + 1e-9), dimension > 2 ? 3 : 12) } =
    settings;
  const cells = bundles ** dimension;
  if (cells > MOST_CELLS) {
    const message = `bundles must give at most ${MOST_CELLS} cells in ${dimension} dimensions, got ${cells}.`;
    throw new InputError(message, { field: 'bundles' });
  }
  const { degree = (cells === 1 ? [8, 6, 5, 4, 3, 3] : [3, 3, 3, 2, 2, 2])[dimension - 1] } = settings;
  const estimator: Estimator = regressLater({ dimension, degree, threshold: 1e-14 });
  const groupRows = 2 ** Math.ceil(Math.log2(Math.max(settings.paths / cells, 8 * estimator.size, 64)));
  const coordinates = new Coordinates(chain);
  const weights = new Float64Array(chain.dates * cells * estimator.size);
  const timeOf = (k: Expr): Expr => lookup('chain.times', k);

  /** Each coordinate's mean and deviation on a date. */
  const marginals = (k: Expr): { mean: Expr; deviation: Expr }[] => {
    const { mean, factor } = coordinates.law(chain.today(), timeOf(k));
    return mean.map((centre, i) => ({ mean: centre, deviation: sqrt(add(1e-24, ...factor[i].map(square))) }));
  };

  /** The step from a state, and the map into units in which its cell's next states are of size about 1. */
  function stepIn(
    bins: readonly Expr[],
    state: State,
    k: Expr,
  ): { step: GaussianStep; local: (x: Expr, i: number) => Expr } {
    const { mean, factor } = coordinates.law(state, sub(timeOf(add(k, 1)), timeOf(k)));
    const [now, later] = [marginals(k), marginals(add(k, 1))];
    const units = bins.map((bin, i) => {
      const middle = lookup('bundle.middles', bin);
      const width = mul(now[i].deviation, lookup('bundle.widths', bin));
      const size = mul(2, sqrt(add(square(width), 1e-24, ...factor[i].map(square))));
      return { centre: add(later[i].mean, mul(now[i].deviation, middle)), scale: div(1, size) };
    });
    const local = (x: Expr, i: number): Expr => mul(sub(x, units[i].centre), units[i].scale);
    const scaled = factor.map((loadings, i) => loadings.map((loading) => mul(loading, units[i].scale)));
    return { step: { now: mean.map(local), mean: mean.map(local), factor: scaled }, local };
  }

  const rule: Rule = {
    key: `bundles ${bundles} ${degree}`,
    values: { 'bundle.weights': weights, ...cellTables(bundles) },
    isEverywhere: true,
    continuation(scene: Scene) {
      const named = Object.keys(lengthsOf(chain)).map((name) => [name, scene.variables[name]]);
      const state = chain.moved(chain.today(), Object.fromEntries(named));
      const now = marginals(scene.date);
      const bins = coordinates.of(state).map((x, i) => {
        const share = bundles > 1 ? normalCdf(div(sub(x, now[i].mean), now[i].deviation)) : constant(0);
        return toInt(min(max(floor(mul(share, bundles)), 0), bundles - 1));
      });
      const cell = bins.reduceRight((higher, bin) => add(mul(higher, bundles), bin));
      const first = mul(add(mul(scene.date, cells), cell), estimator.size);
      const own = lookup('bundle.weights', add(first, iota(estimator.size)));
      const { value } = estimator.expectations(own, stepIn(bins, state, scene.date).step);
      return () => value;
    },
  };

  const kernel = kernels(`${groupRows} ${rule.key} ${chain.key}`, () => {
    let stream = randomStream({ stream: family() });
    const now = marginals(date());
    const bins = now.map((_, i) => {
      const higher = floor(div(toReal(row()), groupRows * bundles ** i));
      return toInt(sub(higher, mul(bundles, floor(div(higher, bundles)))));
    });
    const state = coordinates.stateAt(
      bins.map((bin, i) => {
        const [uniform, next] = drawUniform(stream);
        stream = next;
        return add(now[i].mean, mul(now[i].deviation, normalQuantile(div(add(uniform, bin), bundles))));
      }),
    );
    const following = add(date(), 1);
    const later = coordinates.stepped(
      state,
      sub(timeOf(following), timeOf(date())),
      drawNormals(stream, dimension)[0],
    );
    const scene = chain.sceneOf(coordinates.stateAt(later), following);
    const discount = div(scene.discount, chain.sceneOf(state, date()).discount);
    const value = mul(discount, decide(problem, rule, scene, constant(0)).value);
    const { step, local } = stepIn(bins, state, date());
    return defineKernel({ sums: { statistics: estimator.statistics(step, later.map(local), value) } });
  });

  const teach: Teacher = async (k) => {
    const parameters = {
      ...chain.values,
      ...rule.values,
      ...seedParameters(work.seed),
      ...familyOf('design', k),
      [DATE]: k,
    };
    const { statistics } = (
      await run(kernel, { rows: cells * groupRows, groupRows, parameters }, work.options)
    ).sums;
    if (!statistics.every(Number.isFinite)) throw notFinite('A reward');
    for (let cell = 0; cell < cells; cell++) {
      const found = estimator.solve(statistics.subarray(cell * estimator.sums, (cell + 1) * estimator.sums));
      if (!found) {
        const message = `degree ${degree} is more than the states of one bundle can fix. Lower it, or use another algorithm.`;
        throw new InputError(message, { field: 'degree' });
      }
      weights.set(found, (k * cells + cell) * estimator.size);
    }
  };
  return { teach, rule };
}

/** The middle of each cell of a standard normal variable, and about its deviation there. */
function cellTables(bundles: number): Record<string, Float64Array> {
  const kernel = tables('cells', () => {
    const middle = normalQuantile(div(add(toReal(row()), 0.5), parameter('bundles')));
    const width = min(div(0.4, mul(parameter('bundles'), normalPdf(middle))), 1);
    return defineKernel({ outputs: { 'bundle.middles': middle, 'bundle.widths': width } });
  });
  return runSync(kernel, { rows: bundles, parameters: { bundles } }, { device: 'js' }).outputs;
}

const tables = /* @__PURE__ */ structureCache<Kernel<string, never>>();
