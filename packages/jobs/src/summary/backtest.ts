import type { BacktestResult } from '../backtest/backtest.js';
import { count, counted, percent, significant } from './format.js';
import { grid, notesSection, type Section } from './section.js';

function verdictOf({ isFound, deflatedSharpe }: BacktestResult): string {
  if (!isFound) return 'No signal was found';
  return deflatedSharpe >= 0.95
    ? 'A signal was found, and it beats its costs'
    : 'A signal was found, but not a sure profit after costs';
}

export function describeBacktest(result: BacktestResult): Section[] {
  const { information, settings, dates, texts, folds } = result;
  return [
    {
      title: verdictOf(result),
      facts: [
        [
          'Information coefficient',
          information.value.toFixed(3),
          `± ${information.standardError.toFixed(3)}, for returns over ${counted(settings.horizon, 'session')}`,
        ],
        [
          'p-value',
          significant(information.pValue, 2),
          `one-sided; a signal needs ${significant(0.05 / settings.trials, 2)} or less`,
        ],
        ['Out of sample', `${dates[0]} to ${dates.at(-1)}`, counted(dates.length, 'session')],
        [
          'Assets',
          count(result.assets.length),
          settings.neutral ? 'the high ranks bought and the low sold' : 'each on its own signal',
        ],
        [
          'Texts',
          count(texts.used),
          `from ${counted(texts.rows, 'row')}, without ${counted(texts.repeats, 'repeat')} and ${count(texts.unmatched)} about no priced asset`,
        ],
      ],
    },
    {
      title: `Trading it at ${settings.costBps} basis points`,
      facts: [
        [
          'Sharpe ratio',
          result.sharpe.toFixed(2),
          `± ${result.sharpeStandardError.toFixed(2)}; ${result.grossSharpe.toFixed(2)} before costs`,
        ],
        [
          'Deflated Sharpe ratio',
          result.deflatedSharpe.toFixed(3),
          `confidence that it beats the luck of ${counted(settings.trials, 'trial')}`,
        ],
        [
          'Return',
          percent(result.annualReturn),
          `a year, with a volatility of ${percent(result.annualVolatility)}`,
        ],
        ['Largest drawdown', percent(result.maxDrawdown)],
        ['Turnover', percent(result.turnover), 'of equity a session'],
        ['Break-even cost', significant(result.breakEvenCostBps, 3), 'basis points'],
      ],
    },
    grid({
      title: 'Folds, each with what earlier sessions chose',
      header: ['Test', 'Half-life (days)', 'Bet', 'Training IC', 'Test IC'],
      textColumns: [0, 2],
      rows: folds.map((fold) => [
        fold.test.join(' to '),
        String(fold.halfLifeDays),
        fold.direction > 0 ? 'with the scores' : 'against them',
        fold.trainingInformation.toFixed(3),
        fold.testInformation.toFixed(3),
      ]),
    }),
    ...notesSection(result.notes),
  ];
}
