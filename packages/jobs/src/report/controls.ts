import type { ControlledProcess, Valuation } from '@kolmo/control';
import type { ValuedPolicy } from '../solve/policy.js';
import { counted, significant } from '../summary/format.js';
import { someSteps } from '../summary/picks.js';
import { amountName, policyFacts, policyTables } from '../summary/policy.js';
import { warningSection } from '../summary/section.js';
import { chart, evenly, quantity, WIDTH, type Panel } from './chart.js';
import type { Markup } from './html.js';
import { outcomesChart, seriesColour } from './outcomes.js';
import { baseName, figure, page, sections, tiles } from './page.js';

const SIZE = { width: WIDTH.half - 80, height: 200 };
const [MOST_SHOWN, CURVE_POINTS, CURVES, MOST_DATES] = [3, 41, 5, 200];

const inPairs = (panels: Panel[]): Promise<Markup> => chart({ columns: 2, concat: panels });

async function profileFigure(
  { horizon, steps }: ControlledProcess,
  series: Record<string, Valuation>,
): Promise<Markup> {
  const [x, color] = [quantity('t', 'Time'), seriesColour(Object.keys(series))];
  const panels = (['controls', 'states'] as const).flatMap((part) =>
    Object.keys(series.Policy[part])
      .slice(0, MOST_SHOWN)
      .map((label): Panel => {
        const values = Object.entries(series).flatMap(([name, valuation]) => {
          const { mean, deviation } = valuation[part][label];
          return someSteps(mean.length, MOST_DATES).map((k) => ({
            series: name,
            t: (k * horizon) / steps,
            mean: mean[k],
            low: mean[k] - deviation[k],
            high: mean[k] + deviation[k],
          }));
        });
        const band = { x, color, y: quantity('low', label), y2: { field: 'high' } };
        return {
          ...SIZE,
          data: { values },
          layer: [
            { mark: { type: 'area', opacity: 0.15 }, encoding: band },
            {
              mark: { type: 'line', point: steps <= 12 },
              encoding: { x, color, y: quantity('mean', label) },
            },
          ],
        };
      }),
  );
  return figure(
    'Along the paths',
    'Lines are means, and bands reach one deviation to either side.',
    await inPairs(panels),
  );
}

/** Each control against each state that it responds to, with the other states at their means. */
async function policyFigure({ horizon, steps }: ControlledProcess, found: ValuedPolicy): Promise<Markup[]> {
  const [states, controls] = [Object.entries(found.states), Object.keys(found.controls)];
  const panels: Panel[] = [];
  for (const [at, [label, { mean, deviation }]] of states.slice(0, 2).entries()) {
    const points: { time: string; x: number; controls: Float64Array }[] = [];
    for (const k of someSteps(steps, CURVES).filter(
      (step) => deviation[step] > 1e-9 * Math.abs(mean[step]),
    )) {
      const t = (k * horizon) / steps;
      const xs = evenly([mean[k] - 2 * deviation[k], mean[k] + 2 * deviation[k]], CURVE_POINTS);
      const rows = xs.flatMap((x) => states.map(([, profile], i) => (i === at ? x : profile.mean[k])));
      const chosen = await found.policy.decideBatch(t, Float64Array.from(rows));
      points.push(
        ...xs.map((x, row) => ({
          time: significant(t, 3),
          x,
          controls: chosen.subarray(row * controls.length),
        })),
      );
    }
    for (const [j, control] of controls.slice(0, MOST_SHOWN).entries()) {
      const responds = points.some(
        (point, i) => i % CURVE_POINTS > 0 && point.controls[j] !== points[i - 1].controls[j],
      );
      if (!responds) continue;
      panels.push({
        ...SIZE,
        data: { values: points.map(({ time, x, controls: all }) => ({ time, x, y: all[j] })) },
        mark: 'line',
        encoding: {
          x: quantity('x', label),
          y: quantity('y', control),
          color: { field: 'time', title: 'Time', type: 'ordinal', sort: null, scale: { scheme: 'viridis' } },
        },
      });
    }
  }
  const caption =
    'Each curve spans two deviations to either side of the mean state. Other states are at their means.';
  return panels.length > 0 ? [figure('The policy', caption, await inPairs(panels))] : [];
}

export async function controlsReport(
  process: ControlledProcess,
  found: ValuedPolicy,
  source: string,
): Promise<string> {
  const series = { Policy: found, ...(found.baseline && { Baseline: found.baseline }) };
  const outcomes = Object.fromEntries(
    Object.entries(series).map(([name, valuation]) => [name, valuation.outcomes]),
  );
  const subtitle = `From ${baseName(source)}: ${counted(process.steps, 'step')}, to time ${significant(process.horizon)}`;
  return page('A control policy', subtitle, [
    tiles(policyFacts(process, found).facts),
    ...sections(...warningSection(found.warnings)),
    figure(
      'Profit and loss',
      'The total of each fresh path. A thousandth of each tail is left off.',
      await outcomesChart(`Total ${amountName(process)}`, outcomes),
    ),
    ...(await policyFigure(process, found)),
    await profileFigure(process, series),
    ...sections(...policyTables(process, found)),
  ]);
}
