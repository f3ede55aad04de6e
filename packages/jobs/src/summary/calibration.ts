// A fit to swaptions, and a history of fits of either kind.
import { groupBy } from '@kolmo/market/chain';
import { mean } from '@kolmo/math/mean';
import type { CalibrateFileResult, DayResult, History, SwaptionResult } from '../calibrate/calibrate.js';
import { chainSections, fitWarnings, leftOutGrid } from './chain.js';
import { count, counted, significant } from './format.js';
import { inverseSections } from './inverse.js';
import { convergenceFact, modelName, parameterFacts } from './parameters.js';
import { type Facts, type Grid, notesSection, type Section, warningSection } from './section.js';
import { volatilityUnit } from './volatility-unit.js';

export const lengthLabel = (years: number): string => {
  const months = 12 * years;
  if (Math.abs(months - Math.round(months)) > 1e-6) return `${Math.round(365 * years)}D`;
  return Math.round(months) % 12 === 0 ? `${Math.round(years)}Y` : `${Math.round(months)}M`;
};

export function swaptionFacts(fit: SwaptionResult): Facts {
  const { date, rmseVol, meanErrorVol, quotesUsed, rejected } = fit;
  const unit = volatilityUnit(fit);
  return {
    title: `${modelName(fit)} calibration`,
    facts: [
      ...(date ? [['Date', date] as const] : []),
      ...parameterFacts(fit),
      ['RMSE', unit.show(rmseVol), unit.name],
      ['Mean absolute miss', unit.show(meanErrorVol), unit.name],
      ['Quotes used', count(quotesUsed), `of ${count(quotesUsed + rejected.length)}`],
      convergenceFact(fit),
    ],
  };
}

/** The mean miss at each expiry and tenor, both rising. */
export function missMatrix({ quotes }: SwaptionResult): {
  tenors: number[];
  rows: [expiry: number, misses: (number | undefined)[]][];
} {
  const tenors = [...new Set(quotes.map(({ tenor }) => tenor))].sort((a, b) => a - b);
  const byExpiry = [...groupBy(quotes, ({ expiry }) => expiry)].sort(([a], [b]) => a - b);
  const rows = byExpiry.map(([expiry, alike]): [number, (number | undefined)[]] => {
    const byTenor = groupBy(alike, ({ tenor }) => tenor);
    const misses = tenors.map((tenor) => byTenor.get(tenor)?.map(({ residual }) => residual));
    return [expiry, misses.map((some) => some && mean(some))];
  });
  return { tenors, rows };
}

function missGrid(fit: SwaptionResult): Grid {
  const { tenors, rows } = missMatrix(fit);
  const unit = volatilityUnit(fit);
  return {
    title: `${modelName(fit)} minus market, in ${unit.name}, by expiry (down) and tenor (across)`,
    header: ['', ...tenors.map(lengthLabel)],
    textColumns: [0],
    rows: rows.map(([expiry, misses]) => [
      lengthLabel(expiry),
      ...misses.map((miss) => (miss === undefined ? '' : unit.show(miss))),
    ]),
  };
}

export function historyFacts(last: DayResult, { days, failures }: History): Facts {
  const unit = volatilityUnit(last);
  const worst = days.reduce((a, b) => (b.rmseVol > a.rmseVol ? b : a));
  return {
    title: `${modelName(last)} from ${days[0].date} to ${days.at(-1)!.date}`,
    facts: [
      ['Days fitted', count(days.length), `of ${count(days.length + failures.length)}`],
      ['Converged', count(days.filter(({ converged }) => converged).length), 'of those'],
      ['Average RMSE', unit.show(mean(days.map(({ rmseVol }) => rmseVol))), unit.name],
      ['Average absolute miss', unit.show(mean(days.map(({ meanErrorVol }) => meanErrorVol))), unit.name],
      ['Worst RMSE', unit.show(worst.rmseVol), `on ${worst.date}`],
    ],
  };
}

export function parameterGrid({ days }: History): Grid {
  const rows = Object.keys(days[0].parameters).map((name) => {
    const values = days.map(({ parameters }) => parameters[name]);
    const sorted = values.toSorted((a, b) => a - b);
    const moves = values.slice(1).map((value, k) => Math.abs(value - values[k]));
    const figures = [
      sorted[0],
      sorted[sorted.length >> 1],
      sorted.at(-1)!,
      moves.length > 0 ? mean(moves) : 0,
    ];
    const bounded = days.filter(({ atBound }) => atBound[name]).length;
    const open = days.filter(({ unidentified }) => unidentified.includes(name)).length;
    return [name, ...figures.map((value) => significant(value, 4)), count(bounded), count(open)];
  });
  const header = [
    'Parameter',
    'Least',
    'Median',
    'Greatest',
    'Mean daily move',
    'Days on a bound',
    'Days not identified',
  ];
  return { title: 'Parameters through time', header, textColumns: [0], rows };
}

const MOST_FAILURES = 10;

export function historyWarnings({ days, failures }: History): string[] {
  const open = days.filter(({ converged, inverse }) => !converged && inverse?.search !== 'none');
  const more = failures.length - MOST_FAILURES;
  return [
    ...(open.length > 0
      ? [`The fit did not converge on ${counted(open.length, 'day')}, first on ${open[0].date}.`]
      : []),
    ...failures.slice(0, MOST_FAILURES).map(({ date, reason }) => `No fit on ${date}: ${reason}`),
    ...(more > 0 ? [`No fit on ${counted(more, 'more day')}.`] : []),
  ];
}

export function describeCalibration(fit: CalibrateFileResult): Section[] {
  const { history } = fit;
  const day =
    'quoting' in fit
      ? [
          missGrid(fit),
          ...leftOutGrid(fit.rejected),
          ...notesSection(fit.notes),
          swaptionFacts(fit),
          ...warningSection(fitWarnings(fit)),
        ]
      : chainSections(fit);
  if (!history) return [...day, ...inverseSections(fit)];
  return [
    ...day.slice(1),
    parameterGrid(history),
    historyFacts(fit, history),
    ...inverseSections(fit),
    ...warningSection(historyWarnings(history)),
  ];
}
