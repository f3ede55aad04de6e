import type { PdeSolution } from '@kolmo/pde';
import { counted, significant } from '../summary/format.js';
import { pdeErrors, pdeHeadline, pdeRemarks, pdeValues, stageName, type SolvedPde } from '../summary/pde.js';
import { chart, COLOURS, evenly, quantity, WIDTH } from './chart.js';
import { equationTable } from './equation.js';
import type { Markup } from './html.js';
import { baseName, figure, page, sections, tiles } from './page.js';

const [CURVE_POINTS, MOST_PANELS] = [61, 6];
/** A logarithmic axis has no place for an exact fit. */
const LEAST_ERROR = 1e-9;

async function convergenceFigure({ convergence, tolerance, method, validation }: SolvedPde): Promise<Markup> {
  const isGalerkin = 'hidden' in method;
  const values = convergence.map(({ name, samples, relativeL2, noise }, k) => ({
    series: isGalerkin ? 'Error' : stageName(name),
    effort: isGalerkin ? k + 1 : samples,
    error: Math.max(relativeL2, LEAST_ERROR),
    noise,
  }));
  const x = isGalerkin
    ? quantity('effort', 'Rounds of training', {
        scale: { zero: false, padding: 12 },
        axis: { tickMinStep: 1 },
      })
    : quantity('effort', 'Simulated paths', {
        scale: { type: 'log', nice: false, padding: 12 },
        axis: { format: '~s' },
      });
  const y = quantity('error', 'Relative L2 error', { scale: { type: 'log' }, axis: { format: '~%' } });
  const levels = [
    { series: 'Tolerance', error: tolerance },
    { series: 'Noise of the check', error: values.at(-1)?.noise ?? validation.noise },
  ].filter(({ error }) => error > LEAST_ERROR);
  const fits = [...new Set(values.map(({ series }) => series))];
  const scale = {
    domain: [...fits, ...levels.map(({ series }) => series)],
    range: [...[COLOURS.blue, COLOURS.ink].slice(0, fits.length), COLOURS.orange, COLOURS.grey],
  };
  const color = { field: 'series', type: 'nominal', title: null, scale, legend: { labelLimit: 0 } } as const;
  const drawing = await chart({
    width: WIDTH.full - 150,
    height: 280,
    layer: [
      { data: { values: levels }, mark: { type: 'rule', strokeDash: [5, 4] }, encoding: { y, color } },
      { data: { values }, mark: { type: 'line', point: true }, encoding: { x, y, color } },
    ],
  });
  const caption = "Measured on held-out points. No error can show below the check's own noise.";
  return figure('As training goes on', caption, drawing);
}

type Cut = { title: string; at: number; moves: (input: number) => boolean };

/** Along the diagonal of x, its first coordinate, and each other input. */
async function solutionFigure(solution: PdeSolution): Promise<Markup> {
  const { inputs, equation } = solution;
  const { dimension } = equation;
  const along = (at: number): Cut => ({ title: inputs[at].name, at, moves: (i: number) => i === at });
  const diagonal = { title: 'All of x together, shown by x[0]', at: 0, moves: (i: number) => i < dimension };
  const others = inputs.slice(dimension).map((_, k) => along(dimension + k));
  const cuts = [...(dimension > 1 ? [diagonal] : []), along(0), ...others].slice(0, MOST_PANELS);
  const columns = cuts.length === 4 ? 2 : Math.min(cuts.length, 3);
  const shares = evenly([0, 1], CURVE_POINTS);
  const drawing = await chart({
    columns,
    concat: cuts.map(({ title, at, moves }) => {
      const { low, high } = inputs[at];
      const found = solution.values(
        shares.map((share) => solution.pointAt(inputs.map((_, i) => (moves(i) ? share : 0.5)))),
      );
      return {
        width: WIDTH.full / columns - 30,
        height: 220,
        data: { values: shares.map((share, k) => ({ input: low + share * (high - low), u: found[k] })) },
        mark: { type: 'line', color: COLOURS.blue },
        encoding: { x: quantity('input', title), y: quantity('u', 'Value', { scale: { zero: false } }) },
      };
    }),
  });
  return figure('The fitted function', 'Inputs that do not move are at the middle of their ranges.', drawing);
}

export async function pdeReport(result: SolvedPde, source: string): Promise<string> {
  const { solution, method } = result;
  const { equation } = solution;
  const subtitle = `From ${baseName(source)}: ${counted(equation.dimension, 'dimension')}, to time ${significant(equation.horizon)}`;
  return page('hidden' in method ? 'A partial differential equation' : 'A Kolmogorov equation', subtitle, [
    tiles(pdeHeadline(result).facts),
    ...sections(...pdeRemarks(result), ...pdeValues(result)),
    await convergenceFigure(result),
    await solutionFigure(solution),
    ...sections(pdeErrors(result), equationTable(equation)),
  ]);
}
