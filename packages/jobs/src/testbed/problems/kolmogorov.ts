// Published problems, each with its solution by a closed form or a quadrature.
import { add, column, defineKernel, div, exp, log, mul, normalCdf, parameter, prod } from '@kolmo/kernel';
import { runSync, square, sub } from '@kolmo/kernel';
import { gaussHermite, gaussLegendre } from '@kolmo/math';
import type { Kolmogorov, KolmogorovResult, NamedPoint } from '@kolmo/pde';
import type { Described } from '../problem.js';

type Point = NamedPoint & { readonly x: readonly number[] };

export interface KolmogorovProblem extends Described {
  readonly equation: Kolmogorov;
  readonly exact: (point: Point) => number;
  /** Errors are divided by this plus |u|, as in the source of the problem. */
  readonly offset: 0 | 1;
  /** The source's own mean error. */
  readonly published: number;
}

const cdfKernel = defineKernel({ outputs: { p: normalCdf(column('z')) } });
const cdfs = (z: readonly number[]): Float64Array =>
  runSync(cdfKernel, { rows: z.length, columns: { z } }).outputs.p;
const squares = (x: readonly number[]): number => x.reduce((total, value) => total + value ** 2, 0);

const volatilities = Array.from({ length: 100 }, (_, i) => 0.1 + (i + 1) / 200);
const assets = {
  dimension: 100,
  horizon: 1,
  domain: [90, 110],
  parameters: { vol: volatilities },
  drift: '-0.05 * x',
  diffusion: 'vol * x',
  discount: 0.05,
} as const;

const [level, vol] = [column('level'), parameter('vol', 100)];
const standard = div(sub(level, add(log(parameter('x', 100)), -0.05, mul(-0.5, square(vol)))), vol);
const noneBeyond = prod(normalCdf(add(column('common'), mul(parameter('slope'), standard))));
const levelKernel = defineKernel({
  sums: { price: mul(column('weight'), exp(sub(level, 0.05)), sub(1, noneBeyond)) },
});

/** The discounted integral over log levels of the chance that some asset ends beyond, given a common factor. */
function overLevels(
  from: number,
  to: number,
  slope: number,
  factorNodes: number,
): KolmogorovProblem['exact'] {
  const [levels, factor] = [gaussLegendre(64, from, to), gaussHermite(factorNodes)];
  const grid = (at: (i: number, j: number) => number): Float64Array =>
    new Float64Array(64 * factorNodes).map((_, k) => at(k % 64, Math.floor(k / 64)));
  const columns = {
    level: grid((i) => levels.nodes[i]),
    common: grid((_, j) => factor.nodes[j]),
    weight: grid((i, j) => levels.weights[i] * factor.weights[j]),
  };
  const rows = columns.level.length;
  return ({ x }) =>
    runSync(levelKernel, { rows, columns, parameters: { x, slope, vol: volatilities } }).sums.price[0];
}

function put({ x: [spot], t, sigma, K }: Point): number {
  const [strike, deviation] = [Number(K), Number(sigma) * Math.sqrt(1 - Number(t))];
  const d1 = Math.log(spot / strike) / deviation + deviation / 2;
  const [ofStrike, ofSpot] = cdfs([deviation - d1, -d1]);
  return strike * ofStrike - spot * ofSpot;
}

const filled = (length: number, value: number): number[] => Array.from({ length }, () => value);

/** The source's own measure of error, at points given as shares of each input's range, one after another. */
export function relativeErrors(
  { exact, offset }: KolmogorovProblem,
  solution: KolmogorovResult['solution'],
  shares: Float64Array,
): number[] {
  const size = solution.inputs.length;
  const points = Array.from({ length: shares.length / size }, (_, k) =>
    solution.pointAt(shares.subarray(k * size)),
  );
  return Array.from(solution.values(points), (found, k) => {
    const known = exact(points[k]);
    return Math.abs(found - known) / (offset + Math.abs(known));
  });
}

const CUBES = 'Beck, Becker, Grohs, Jaafari and Jentzen (2018)';
const FAMILIES = 'Berner, Dablander and Grohs (2020)';

export const kolmogorovProblems: Readonly<Record<string, KolmogorovProblem>> = {
  'kolmogorov-heat-100': {
    summary: 'The heat equation on a cube in 100 dimensions',
    source: CUBES,
    equation: { dimension: 100, horizon: 1, domain: [0, 1], diffusion: 'sqrt(2)', terminal: 'dot(x, x)' },
    exact: ({ x }) => squares(x) + 200,
    offset: 0,
    published: 0.001419,
  },
  'kolmogorov-maxcall-100': {
    summary: 'A call on the largest of 100 independent assets, for all spots from 90 to 110',
    source: CUBES,
    equation: { ...assets, terminal: 'max(max(x) - 100, 0)' },
    exact: overLevels(Math.log(100), Math.log(100) + 6, 1, 1),
    offset: 0,
    published: 0.000902,
  },
  'kolmogorov-minput-100': {
    summary: 'A put on the least of 100 correlated assets, likewise',
    source: CUBES,
    equation: { ...assets, correlation: 0.5, terminal: 'max(110 - min(x), 0)' },
    exact: overLevels(Math.log(110) - 5, Math.log(110), -Math.SQRT2, 32),
    offset: 0,
    published: 0.000471,
  },
  'parametric-bs-put': {
    summary: 'A family of puts over time, spot, volatility and strike',
    source: FAMILIES,
    equation: {
      dimension: 1,
      horizon: 1,
      domain: [9, 10],
      ranges: { t: [0, 1], sigma: [0.1, 0.6], K: [10, 12] },
      diffusion: 'sigma * x',
      terminal: 'max(K - x, 0)',
    },
    exact: put,
    offset: 1,
    published: 0.00109,
  },
  'parametric-heat-gaussian': {
    summary: 'A family of heat equations in 150 dimensions, from a Gaussian',
    source: FAMILIES,
    equation: {
      dimension: 150,
      horizon: 1,
      domain: [-0.1, 0.1],
      ranges: { t: [0, 1], sigma: [0, 0.1] },
      diffusion: 'sigma',
      terminal: 'exp(-dot(x, x))',
    },
    exact({ x, t, sigma }) {
      const widening = 1 + 2 * (1 - Number(t)) * Number(sigma) ** 2;
      return widening ** -75 * Math.exp(-squares(x) / widening);
    },
    offset: 1,
    published: 0.00189,
  },
  'parametric-heat-paraboloid': {
    summary: 'A family of heat equations in 10 dimensions, over every entry of the diffusion matrix',
    source: FAMILIES,
    equation: {
      dimension: 10,
      horizon: 1,
      domain: [0.5, 1.5],
      ranges: { t: [0, 1], sigma: [filled(100, 0), filled(100, 1)] },
      diffusion: 1,
      loadings: 'sigma',
      terminal: 'dot(x, x)',
    },
    exact: ({ x, t, sigma }) => squares(x) + (1 - Number(t)) * squares([sigma].flat()),
    offset: 1,
    published: 0.00555,
  },
};
