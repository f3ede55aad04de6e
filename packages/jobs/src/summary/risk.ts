import type { OutputCell } from '@kolmo/io/write';
import { list } from '@kolmo/kernel/messages';
import type { Interval, Method } from '@kolmo/risk';
import type { RiskJobResult, TableMeasures } from '../risk/risk.js';
import { failureNotes } from './failures.js';
import { count, counted, percent, significant } from './format.js';
import { type Facts, grid, type Grid, notesSection, type Section, warningSection } from './section.js';

const MOST_IN_TERMINAL = 10;
const LONGEST_ID = 32;
const METHODS: Readonly<Record<Method, string>> = {
  formula: 'By formula',
  pricer: 'By their pricers',
  'stand-in': 'By stand-ins',
  surrogate: 'By saved surrogates',
};

export const measuresOf = (result: RiskJobResult): TableMeasures | undefined =>
  result.complete ? result : result.withoutFailed;

export const money = (value: number): string =>
  !Number.isFinite(value) ? 'unbounded' : Math.abs(value) >= 1e4 ? count(value) : significant(value, 5);

const interval = ([lower, upper]: Interval): string => `95% interval ${money(lower)} to ${money(upper)}`;

/** A market without a date has years of 365 days or 252 business days. */
function spanOf(years: number): string {
  const isWhole = (days: number): boolean => Math.abs(days - Math.round(days)) < 1e-9;
  if (isWhole(365 * years)) return counted(Math.round(365 * years), 'day');
  return isWhole(252 * years)
    ? counted(Math.round(252 * years), 'business day')
    : `${significant(years, 3)} years`;
}

function figureFacts(result: RiskJobResult): Facts {
  const { confidence, horizon, scenarios, trades, failures, complete } = result;
  const title = `Risk of ${counted(trades, 'trade')} at ${percent(confidence, 6)} over ${spanOf(horizon)}, in ${counted(scenarios, 'scenario')}`;
  const measures = measuresOf(result);
  const indent = complete ? '' : '  ';
  const unknown: Facts['facts'] = [
    ['Value at risk', 'unknown', `${counted(failures.length, 'trade')} failed`],
    ['Expected shortfall', 'unknown'],
    ...(measures ? [[`Of the other ${count(trades - failures.length)} alone`, ''] as const] : []),
  ];
  const known: Facts['facts'] = measures
    ? [
        [`${indent}Value at risk`, money(measures.valueAtRisk), interval(measures.intervals.valueAtRisk)],
        [
          `${indent}Expected shortfall`,
          money(measures.expectedShortfall),
          interval(measures.intervals.expectedShortfall),
        ],
        [`${indent}Present value`, money(measures.presentValue)],
      ]
    : [];
  return { title, facts: complete ? known : [...unknown, ...known] };
}

function valuationFacts({
  contributions,
  pricerCalls,
  surrogateError: error,
  ...figures
}: TableMeasures): Facts {
  const methods = Object.entries(METHODS).flatMap(([method, label]) => {
    const trades = contributions.filter((one) => one.method === method).length;
    return trades > 0 ? [[label, counted(trades, 'trade')] as const] : [];
  });
  const { training, scenarios, tail, fullRevaluation, breakEvenScenarios } = pricerCalls;
  const errorIn = (name: 'valueAtRisk' | 'expectedShortfall', words: string): Facts['facts'][number] => [
    `Error left in ${words}`,
    significant(error[name], 2),
    `${percent(error[name] / Math.abs(figures[name]) || 0, 2)}; before repricing the figure was ${money(error.beforeRepricing[name])}`,
  ];
  const learned: Facts['facts'] = [
    [
      'Repriced exactly',
      counted(error.repricedScenarios, 'scenario'),
      error.isTailExact ? 'the whole tail' : 'at the edge of the tail and spread over it',
    ],
    errorIn('valueAtRisk', 'value at risk'),
    errorIn('expectedShortfall', 'shortfall'),
    [
      'Pricer calls',
      count(training + scenarios + tail),
      `a full revaluation takes ${count(fullRevaluation)}`,
    ],
    ['Learning pays back from', counted(breakEvenScenarios ?? 0, 'scenario')],
  ];
  return { title: 'Valuation', facts: [...methods, ...(error.repricedScenarios > 0 ? learned : [])] };
}

export function contributionGrid({ contributions, expectedShortfall }: TableMeasures, most: number): Grid {
  const largest = contributions.toSorted(
    (a, b) => Math.abs(b.expectedShortfall) - Math.abs(a.expectedShortfall),
  );
  return grid({
    title: largest.length > most ? `The ${most} largest contributions` : 'Contributions',
    header: ['trade', 'underlying', 'method', 'present value', 'value at risk', 'shortfall', 'share'],
    textColumns: [0, 1, 2],
    rows: largest
      .slice(0, most)
      .map((one) => [
        one.id.slice(0, LONGEST_ID),
        one.underlying.slice(0, LONGEST_ID),
        one.method,
        ...[one.presentValue, one.valueAtRisk, one.expectedShortfall].map(money),
        expectedShortfall > 0 ? `${((100 * one.expectedShortfall) / expectedShortfall).toFixed(1)}%` : '',
      ]),
  });
}

export const worstGrid = ({ worst }: TableMeasures, most: number): Grid =>
  grid({
    title: 'The worst scenarios',
    header: ['scenario', 'name', 'loss', 'by'],
    textColumns: [1, 3],
    rows: worst
      .slice(0, most)
      .map(({ scenario, label = '', loss, isExact }) => [
        count(scenario + 1),
        label.slice(0, LONGEST_ID),
        money(loss),
        isExact ? 'pricers' : 'stand-ins',
      ]),
  });

export function riskOverview(
  result: RiskJobResult,
  most: number,
): { main: Section[]; notes: Section[]; warnings: Section[] } {
  const { notes, warnings, unshocked, resumed } = result;
  const measures = measuresOf(result);
  return {
    main: [figureFacts(result), ...(measures ? [valuationFacts(measures)] : [])],
    notes: notesSection([
      ...notes,
      ...(unshocked.length > 0 ? [`No scenario moves ${list(unshocked, 6)}.`] : []),
      ...(resumed ? ['The run went on from its checkpoint.'] : []),
    ]),
    warnings: warningSection([...failureNotes(result.complete ? [] : result.failures, most), ...warnings]),
  };
}

export function describeRisk(result: RiskJobResult): Section[] {
  const measures = measuresOf(result);
  const { main, notes, warnings } = riskOverview(result, 2 * MOST_IN_TERMINAL);
  const tables = measures
    ? [contributionGrid(measures, MOST_IN_TERMINAL), worstGrid(measures, MOST_IN_TERMINAL / 2)]
    : [];
  return [...notes, ...tables, ...main.reverse(), ...warnings];
}

/** A row for each trade, ready for `@kolmo/io/write`. A failed one has only its `reason`. */
export function contributionTable(result: RiskJobResult): Map<string, OutputCell[]> {
  const rows: { trade: number }[] = [...(measuresOf(result)?.contributions ?? []), ...result.failures];
  rows.sort((a, b) => a.trade - b.trade);
  const names = [
    'id',
    'line',
    'underlying',
    'presentValue',
    'valueAtRisk',
    'expectedShortfall',
    'method',
    'pricerCalls',
    'standInError',
    'reason',
  ];
  return new Map(names.map((name) => [name, rows.map((row) => (row as Record<string, OutputCell>)[name])]));
}
