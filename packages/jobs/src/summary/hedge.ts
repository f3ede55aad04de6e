import type { Backtest, Hedge, HedgeProblem, HedgeRatios, HedgeRisk } from '@kolmo/control/hedging';
import { withError, count, counted, percent, significant, toError } from './format.js';
import { type Facts, grid, notesSection, type Section, warningSection } from './section.js';

export const nameOf = ({ replacedBy }: Hedge): string =>
  replacedBy ? `hedge (${replacedBy})` : 'learned hedge';

function riskName(risk: HedgeRisk): string {
  if (risk.type === 'cvar') return `CVaR at ${percent(risk.level)}`;
  return risk.type === 'quadratic' ? 'variance' : `${risk.type} risk, aversion ${significant(risk.aversion)}`;
}

export function describeHedge({ risk, model, rebalances }: HedgeProblem, hedge: Hedge): Section[] {
  const { value, standardError, expectedPayoff, withoutSale, baselines, profits, runtime } = hedge;
  const isQuadratic = risk.type === 'quadratic';
  const facts: Facts['facts'] = [
    [
      'Price',
      toError(value, standardError),
      isQuadratic ? 'the mean cost of the hedged sale' : 'at which the seller is indifferent',
    ],
    ['Standard error', significant(standardError, 2)],
    ['Expected payoff', withError(expectedPayoff), 'discounted'],
    ...(withoutSale < 0
      ? [['Risk with nothing sold', significant(withoutSale, 3), 'the instruments drift'] as const]
      : []),
    ['Risk', riskName(risk)],
    ['Model', model.type ?? 'custom'],
    ['Fresh paths', count(profits.length)],
    ['Device', runtime.device],
  ];
  const cells = (each: Backtest, price: number): string[] => [
    withError({ value: price, standardError: each.standardError }),
    significant(each.deviation, 3),
    each.costs > 0 ? significant(each.costs, 3) : '',
  ];
  const rows = Object.entries(baselines).map(([name, { advantage, ...each }]) => [
    name,
    ...cells(each, each.value - withoutSale),
    withError(advantage),
  ]);
  return [
    { title: `Deep hedge, ${counted(rebalances, 'rebalance')}`, facts },
    grid({
      title: 'On the same paths',
      header: [
        'Hedge',
        'Price',
        'Deviation of profit',
        'Mean costs',
        isQuadratic ? 'Extra variance' : 'Extra risk',
      ],
      textColumns: [0],
      rows: [[nameOf(hedge), ...cells(hedge, value), ''], ...rows],
    }),
    ...warningSection(hedge.warnings),
  ];
}

export function describeRatios({ chosen, ratios, periods, notes }: HedgeRatios): Section[] {
  const { value, standardError } = ratios[chosen].gain;
  const verdict = value > 0 ? 'better' : 'worse';
  const isClear = Math.abs(value) > 2 * standardError;
  const facts: Facts['facts'] = [
    ['Chosen', chosen, 'by its error on the validation days'],
    [
      'On the test days',
      isClear ? verdict : 'no clear difference',
      'against Black-Scholes, at two standard errors',
    ],
    ...Object.entries(periods).map(
      ([name, { from, to, days, quotes }]) =>
        [
          `Days of ${name}`,
          `${from} to ${to}`,
          `${counted(days, 'move')}, ${counted(quotes, 'quote')}`,
        ] as const,
    ),
  ];
  const rows = Object.entries(ratios).map(([name, { meanSquaredError, gain }]) => [
    name,
    significant(meanSquaredError, 3),
    name === 'black-scholes' ? '' : `${percent(gain.value, 2)} ± ${percent(gain.standardError, 2)}`,
  ]);
  const header = ['Ratio', 'Mean squared error', 'Share removed'];
  return [
    { title: 'Hedge ratios', facts },
    { title: 'One-day errors on the test days, per 100 of the forward', header, textColumns: [0], rows },
    ...notesSection(notes),
  ];
}
