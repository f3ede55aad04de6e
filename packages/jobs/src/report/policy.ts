// Where a policy acts, and by how much waiting beats acting. Both are for one regime.
import type { Policy, Position } from '@kolmo/stopping';
import { years } from '../summary/format.js';
import { thinned } from '../summary/picks.js';
import { chart, COLOURS, evenly, isNarrow, quantity, WIDTH } from './chart.js';
import type { Content, Markup } from './html.js';
import { figure } from './page.js';

type State = Readonly<Record<string, Float64Array>>;
interface Sampled {
  readonly regime?: Position | undefined;
  readonly time: number;
  readonly state: State;
}

const PATHS = 600;
const MOST_DATES = 128;
const POINTS = 400;
/** The share of the paths at each end that a line leaves out. */
const TAIL = 0.005;
const [WAIT, PALE_WAIT, ACT] = [COLOURS.grey, '#cfd6de', COLOURS.orange];

const dateLabel = (time: number): string => years(time, 3);

/** Row by row: the action, and the worth of the first action less that of the best other, or NaN without a choice. */
function opinions(
  policy: Policy,
  { time, state, regime }: Sampled,
): { action: string; acts: boolean; timing: number; other: number }[] {
  const { actions, values } = policy.decideAll({ time, state, regime, extrapolate: true });
  const [[first, waiting], ...others] = Object.entries(values);
  return actions.map((action, row) => {
    const allowed = others.map(([, worths]) => worths[row]).filter((worth) => !Number.isNaN(worth));
    const other = allowed.length > 0 ? Math.max(...allowed) : NaN;
    return { action, acts: action !== first, timing: waiting[row] - other, other };
  });
}

/** Waiting has its own colour, which no other action takes even where the policy never waits. */
function colourByAction(rows: readonly { action: string; acts: boolean }[], waiting: string): object {
  const actionsThat = (doAct: boolean): string[] => [
    ...new Set(rows.filter(({ acts }) => acts === doAct).map(({ action }) => action)),
  ];
  const waits = actionsThat(false);
  const range = [...waits.map(() => waiting), ACT, COLOURS.blue, COLOURS.red, COLOURS.ink];
  const domain = [...new Set([...waits, ...actionsThat(true)])];
  return { field: 'action', type: 'nominal', title: null, scale: { domain, range } };
}

function spanOf(values: Float64Array): [number, number] {
  const sorted = values.toSorted();
  const skipped = Math.floor(TAIL * sorted.length);
  return [sorted[skipped], sorted[sorted.length - 1 - skipped]];
}

/** Three dates on which the paths have spread and there is still time to wait. */
function chosenDates(dates: readonly Sampled[]): readonly Sampled[] {
  const open = dates.slice(0, -1).filter(({ time }) => time > 0);
  return open.length <= 3 ? open : [0.25, 0.6, 0.9].map((share) => open[Math.floor(share * open.length)]);
}

const zeroLine = {
  mark: { type: 'rule', color: COLOURS.ink, strokeDash: [4, 3] as number[] },
  encoding: { y: { datum: 0 } },
} as const;
const TIMING = 'Timing value';
const byDate = { field: 'date', type: 'nominal', title: null, sort: null } as const;
const TIMING_CAPTION =
  'What waiting is worth less what acting is worth, where there is a choice. The policy acts below zero.';

/** With one variable, the policy is drawn exactly, over the range that paths reach. */
async function lineFigures(
  policy: Policy,
  name: string,
  dates: readonly Sampled[],
  width: number,
): Promise<Markup[]> {
  const scan = (date: Sampled): (ReturnType<typeof opinions>[number] & { x: number })[] => {
    const xs = evenly(spanOf(date.state[name]), POINTS);
    return opinions(policy, { ...date, state: { [name]: Float64Array.from(xs) } }).map((opinion, k) => ({
      ...opinion,
      x: xs[k],
    }));
  };
  const stretches = dates.flatMap((date) => {
    const found: { time: number; action: string; acts: boolean; from: number; to: number }[] = [];
    for (const { action, acts, x } of scan(date)) {
      const last = found.at(-1);
      if (last) last.to = x;
      if (last?.action !== action) found.push({ time: date.time, action, acts, from: x, to: x });
    }
    return found;
  });
  const region = await chart(
    {
      width,
      height: 300,
      data: { values: stretches },
      mark: { type: 'rule', strokeWidth: Math.min((0.8 * width) / dates.length, 16) },
      encoding: {
        x: quantity('time', 'Time in years', { scale: { zero: true, padding: 10, nice: false } }),
        y: quantity('from', name),
        y2: { field: 'to' },
        color: colourByAction(stretches, PALE_WAIT),
      },
    },
    width,
  );
  const values = chosenDates(dates).flatMap((date) =>
    scan(date).map(({ x, timing }) => ({
      date: dateLabel(date.time),
      x,
      timing: Number.isNaN(timing) ? null : timing,
    })),
  );
  const known = values.filter(({ timing }) => timing !== null).map(({ x }) => x);
  const caption =
    'What the policy does on each date, over the range that 99% of paths reach. The boundary is where the colour changes.';
  const boundary = figure('The exercise boundary', caption, region);
  if (known.length === 0) return [boundary];
  const [low, high] = [Math.min(...known), Math.max(...known)];
  const colour = { ...byDate, scale: { range: [COLOURS.blue, ACT, COLOURS.red] } };
  const curves = await chart(
    {
      width,
      height: 280,
      data: { values: values.filter(({ x }) => x >= low && x <= high) },
      layer: [
        { mark: 'line', encoding: { x: quantity('x', name), y: quantity('timing', TIMING), color: colour } },
        { ...zeroLine, data: { values: [{}] } },
      ],
    },
    width,
  );
  return [boundary, figure('The timing value', TIMING_CAPTION, curves)];
}

/** Two numbers that place a state: its own two, or else the extremes of its vector or its first variables. */
function axesOf({
  variables,
  problem,
}: Policy): { title: string; at: (state: State, row: number) => number }[] {
  const entries = Object.entries(variables);
  const [name, length] = entries[0];
  const own = (state: State, row: number): Float64Array =>
    state[name].subarray(row * length, (row + 1) * length);
  // An issuer's call turns on the worst assets.
  if (length > 1 && problem.sense === 'min') {
    return [
      { title: `Lowest of ${name}`, at: (state, row) => own(state, row).toSorted()[0] },
      { title: `Second lowest of ${name}`, at: (state, row) => own(state, row).toSorted()[1] },
    ];
  }
  if (length > 2) {
    return [
      { title: `Highest of ${name}`, at: (state, row) => own(state, row).toSorted()[length - 1] },
      { title: `Second highest of ${name}`, at: (state, row) => own(state, row).toSorted()[length - 2] },
    ];
  }
  return entries.flatMap(([key, size]) =>
    Array.from({ length: size || 1 }, (_, k) => ({
      title: size ? `${key}[${k}]` : key,
      at: (state: State, row: number) => state[key][row * (size || 1) + k],
    })),
  );
}

/** With more, it is drawn at the states of some paths. */
async function cloudFigures(policy: Policy, dates: readonly Sampled[], width: number): Promise<Markup[]> {
  const [across, up] = axesOf(policy);
  const values = chosenDates(dates).flatMap(({ time, state, regime }) =>
    opinions(policy, { time, state, regime }).map((opinion, row) => ({
      ...opinion,
      date: dateLabel(time),
      x: across.at(state, row),
      y: up.at(state, row),
    })),
  );
  if (values.length === 0) return [];
  const color = colourByAction(values, WAIT);
  const panels = (rows: typeof values, x: object, y: object, more: object[] = []): Promise<Markup> =>
    chart(
      {
        data: { values: rows },
        facet: byDate,
        columns: isNarrow(width) ? 1 : 3,
        spec: {
          width: isNarrow(width) ? width : width / 3 - 16,
          height: 260,
          layer: [{ mark: { type: 'circle', size: 16, opacity: 0.75 }, encoding: { x, y, color } }, ...more],
        },
      } as Parameters<typeof chart>[0],
      width,
    );
  const caption = `What the policy does in the states of ${PATHS} paths on three dates.`;
  const boundary = figure(
    'The exercise boundary',
    caption,
    await panels(values, quantity('x', across.title), quantity('y', up.title)),
  );
  const choices = values.filter(({ timing }) => !Number.isNaN(timing));
  if (choices.length === 0) return [boundary];
  const line = { ...zeroLine, transform: [{ aggregate: [{ op: 'count', as: 'rows' }] }] };
  const x =
    policy.problem.sense === 'min' ? quantity('x', across.title) : quantity('other', 'Worth of acting now');
  const timing = await panels(choices, x, quantity('timing', TIMING), [line]);
  return [boundary, figure('The timing value', TIMING_CAPTION, timing)];
}

/** By default in the regime that the problem starts in. */
export async function policyFigures(policy: Policy, regime?: Position, width = WIDTH.full): Promise<Content> {
  const variables = Object.entries(policy.variables);
  if (variables.length === 0) return [];
  const isLine = variables.length === 1 && variables[0][1] <= 1;
  const wanted = new Set(thinned(policy.times, MOST_DATES));
  const dates: Sampled[] = [];
  for (const date of policy.sample(isLine ? 4 * PATHS : PATHS))
    if (wanted.has(date.time)) dates.push({ ...date, regime });
  return isLine ? lineFigures(policy, variables[0][0], dates, width) : cloudFigures(policy, dates, width);
}
