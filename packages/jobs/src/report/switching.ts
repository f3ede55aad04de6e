// What a switching, storage or impulse policy does: along some paths, and in each of a few positions.
import type { Policy, Position } from '@kolmo/stopping';
import { SWITCHING_TITLES, type SwitchingJobResult, describeSwitching } from '../summary/switching.js';
import { significant } from '../summary/format.js';
import { thinned } from '../summary/picks.js';
import { chart, COLOURS, type Panel, quantity, WIDTH } from './chart.js';
import { type Content, type Markup } from './html.js';
import { listing, baseName, figure, heading, page, sections } from './page.js';
import { policyFigures } from './policy.js';

const PATHS = 3;
const MOST_DATES = 800;
const MOST_STATES = 3;
const MOST_POSITIONS = 4;

/** For each date and path: the first few states, and then the position that the action leads to. */
function follow(
  policy: Policy,
): { time: number; path: string; values: [title: string, value: number | string][] }[][] {
  let regime: Float64Array = new Float64Array(PATHS).fill(policy.problem.startRegime);
  return Array.from(policy.sample(PATHS), ({ time, state }) => {
    if (policy.positions) regime = policy.decideAll({ time, state, regime, extrapolate: true }).next;
    return Array.from(regime, (next, row) => {
      const states = Object.entries(state).flatMap(([name, all]) => {
        const own = all.subarray((row * all.length) / PATHS, ((row + 1) * all.length) / PATHS);
        return Array.from(own, (value, k): [string, number] => [
          own.length > 1 ? `${name}[${k}]` : name,
          value,
        ]);
      });
      const position = Object.entries(policy.positionOf(next) ?? {}).slice(0, 1);
      return { time, path: `Path ${row + 1}`, values: [...states.slice(0, MOST_STATES), ...position] };
    });
  });
}

async function pathFigure(policy: Policy): Promise<Markup> {
  const rows = thinned(follow(policy), MOST_DATES).flat();
  const color = {
    field: 'path',
    type: 'nominal',
    title: null,
    scale: { range: [COLOURS.blue, COLOURS.orange, COLOURS.ink] },
  } as const;
  const x = quantity('time', 'Time in years');
  const panels = rows[0].values.map(([title, first], k): Panel => {
    const data = { values: rows.map(({ time, path, values }) => ({ time, path, value: values[k][1] })) };
    if (typeof first === 'number') {
      const encoding = { x, y: quantity('value', title), color };
      return { width: WIDTH.full, height: 150, data, mark: { type: 'line', strokeWidth: 1.3 }, encoding };
    }
    const encoding = {
      x,
      y: { field: 'value', type: 'nominal', title },
      yOffset: { field: 'path' },
      color,
    } as const;
    const thickness = Math.max(WIDTH.full / policy.times.length, 1);
    return {
      width: WIDTH.full,
      height: { step: 12 },
      data,
      mark: { type: 'tick', thickness, opacity: 1 },
      encoding,
    };
  });
  const caption = policy.positions
    ? 'The states on three paths, and where the policy takes each.'
    : 'The states on three paths that the policy controls.';
  return figure('Along some paths', caption, await chart({ vconcat: panels }));
}

/** A store that is half full, which can trade both ways, or each regime when it is free to be left. */
function shownPositions({ positions = [] }: Policy): { title: string; position?: Position }[] {
  if (positions.length === 0) return [{ title: 'The policy' }];
  if (!('inventory' in positions[0])) {
    const free = positions.filter(({ locked }) => locked === 0).slice(0, MOST_POSITIONS);
    return free.map((position) => ({ title: `The policy in the regime "${position.regime}"`, position }));
  }
  const position = positions[positions.length >> 1];
  return [
    { title: `The policy with an inventory of ${significant(position.inventory as number)}`, position },
  ];
}

export async function switchingReport(result: SwitchingJobResult, source: string): Promise<string> {
  const { policy, job } = result;
  const choices: Content[] = [];
  for (const { title, position } of shownPositions(policy))
    choices.push(heading(title), await policyFigures(policy, position));
  return page(SWITCHING_TITLES[job.type], `From ${baseName(source)}`, [
    sections(...describeSwitching(result)),
    await pathFigure(policy),
    choices,
    listing('The job', job),
  ]);
}
