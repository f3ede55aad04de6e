// Plots of parameters and errors through time.
import type { DayResult, FittedDay, History } from '../calibrate/calibrate.js';
import { thinned } from '../summary/picks.js';
import { volatilityUnit } from '../summary/volatility-unit.js';
import { chart, COLOURS, type Panel, quantity, WIDTH } from './chart.js';
import type { Markup } from './html.js';
import { figure } from './page.js';

const MOST_DAYS = 1500;

function panel(
  days: readonly FittedDay[],
  title: string,
  colour: string,
  of: (day: FittedDay) => { value: number; isMarked: boolean },
): Panel {
  const values = days.map((day) => ({ date: day.date, ...of(day) }));
  return {
    data: { values },
    width: WIDTH.full + 80,
    height: 100,
    encoding: {
      x: {
        field: 'date',
        type: 'temporal',
        title: null,
        scale: { type: 'utc' },
        axis: { tickCount: Math.min(days.length - 1, 8), format: '%Y-%m-%d' },
      },
      y: quantity('value', title, { axis: { tickCount: 4, minExtent: 44 }, scale: { zero: false } }),
    },
    layer: [
      { mark: { type: 'line', strokeWidth: 1.3, color: colour } },
      {
        transform: [{ filter: { field: 'isMarked', equal: true } }],
        mark: { type: 'circle', size: 14, opacity: 1, color: COLOURS.orange },
      },
    ],
  };
}

export async function historyFigure(last: DayResult, history: History): Promise<Markup> {
  const days = thinned(history.days, MOST_DAYS);
  const unit = volatilityUnit(last);
  const parameters = Object.keys(last.parameters).map((name) =>
    panel(days, name, COLOURS.blue, (day) => ({
      value: day.parameters[name],
      isMarked: name in day.atBound || day.unidentified.includes(name),
    })),
  );
  const error = panel(days, 'RMSE', COLOURS.ink, (day) => ({
    value: unit.factor * day.rmseVol,
    isMarked: !day.converged,
  }));
  const caption = `Each day's fit, and its error in ${unit.name}. Orange marks a parameter on its bound or not identified, and an error whose fit did not converge.`;
  return figure(
    'Parameters through time',
    caption,
    await chart({ spacing: 16, vconcat: [...parameters, error] }),
  );
}
