import type { Bsde, BsdeResult, BsdeSolution } from '@kolmo/bsde';
import { bsdeFacts, bsdeTables, bsdeWarnings, usesNetworks } from '../summary/bsde.js';
import { counted, significant } from '../summary/format.js';
import { chart, COLOURS, quantity, WIDTH, type Panel } from './chart.js';
import { equationTable } from './equation.js';
import type { Markup } from './html.js';
import { baseName, figure, page, sections, tiles } from './page.js';

const SIZE = { width: WIDTH.half - 30, height: 260 };
const [CURVE_POINTS, CURVE_TIMES] = [81, [0, 0.25, 0.5, 0.75, 1]];

async function convergenceFigure(result: BsdeResult): Promise<Markup> {
  const { method, tolerance } = result;
  // Coarse grids of a stiff equation are wild, and would flatten the rest.
  const limit = 10 * (Math.abs(result.value) + 1e3 * tolerance);
  const tame = result.convergence.filter(({ value }) => Math.abs(value) <= limit);
  const convergence = tame.length > 0 ? tame : result.convergence;
  const isPicard = method.type === 'picard';
  const values = convergence.map(({ level, value, error }) =>
    error <= limit ? { level, value, error, low: value - error, high: value + error } : { level, value },
  );
  const levels = convergence.map(({ level }) => level);
  const x = quantity('level', isPicard ? 'Depth' : 'Time steps', {
    scale: {
      type: isPicard ? 'linear' : 'log',
      domain: [levels[0], levels.at(-1)],
      nice: false,
      padding: 12,
    },
    axis: { values: levels, format: 'd' },
  });
  const line = { type: 'line', color: COLOURS.blue, point: { color: COLOURS.blue } } as const;
  const panels: Panel[] = [
    {
      ...SIZE,
      data: { values },
      layer: [
        {
          mark: { type: 'rule', color: COLOURS.grey, strokeWidth: 2 },
          encoding: { x, y: quantity('low', 'Y at x0', { scale: { zero: false } }), y2: { field: 'high' } },
        },
        { mark: line, encoding: { x, y: quantity('value', 'Y at x0', { scale: { zero: false } }) } },
      ],
    },
  ];
  const errors = values.filter(({ error = 0 }) => error > 0);
  if (errors.length > 0) {
    const y = quantity('error', 'Estimated error', { scale: { type: 'log' }, axis: { format: '.0e' } });
    const goal = { data: { values: tolerance > 0 ? [{ error: tolerance }] : [] }, encoding: { y } };
    panels.push({
      ...SIZE,
      layer: [
        { data: { values: errors }, mark: line, encoding: { x, y } },
        { ...goal, mark: { type: 'rule', color: COLOURS.orange, strokeDash: [5, 4] } },
      ],
    });
  }
  const caption =
    'Bars are estimated errors, and the dashed line is the tolerance. Trust the answer if the errors keep falling.';
  return figure(
    isPicard ? 'As the iteration deepens' : 'As the grid is refined',
    caption,
    await chart({ hconcat: panels }),
  );
}

async function solutionFigure(solution: BsdeSolution, isOnPath: boolean): Promise<Markup> {
  const values = CURVE_TIMES.flatMap((share) => {
    const t = share * solution.horizon;
    const time = significant(t, 3);
    return solution
      .pointsAlong(t, 0, CURVE_POINTS)
      .map((x) => ({ time, x: x[0], y: solution.y(t, x), z: solution.z(t, x)[0] }));
  });
  const [x, z] = solution.dimension > 1 ? ['x[0]', 'z[0]'] : ['x', 'Z'];
  const panel = (field: string, title: string): Panel => ({
    ...SIZE,
    mark: 'line',
    encoding: {
      x: quantity('x', x),
      y: quantity(field, title, { scale: { zero: false } }),
      color: { field: 'time', title: 'Time', type: 'ordinal', sort: null, scale: { scheme: 'viridis' } },
    },
  });
  const where = isOnPath ? 'those of one typical path' : 'at the middle of their range';
  const others = solution.dimension > 1 ? ` The other coordinates are ${where}.` : '';
  const drawing = await chart({ data: { values }, hconcat: [panel('y', 'Y'), panel('z', z)] });
  return figure(
    'Y and Z as functions',
    `Each curve spans what the solution covers at its time.${others}`,
    drawing,
  );
}

export async function bsdeReport(equation: Bsde, result: BsdeResult, source: string): Promise<string> {
  const subtitle = `From ${baseName(source)}: ${counted(equation.dimension, 'dimension')}, to time ${significant(equation.horizon)}`;
  return page('A backward stochastic differential equation', subtitle, [
    tiles(bsdeFacts(result).facts),
    ...sections(...bsdeWarnings(result)),
    await convergenceFigure(result),
    ...(result.solution ? [await solutionFigure(result.solution, usesNetworks(result))] : []),
    ...sections(...bsdeTables(result), equationTable(equation)),
  ]);
}
