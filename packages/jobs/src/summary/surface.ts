import { listLines } from '@kolmo/kernel/messages';
import { mean } from '@kolmo/math/mean';
import type { SurfaceResult } from '../surface.js';
import { expiryGrid, leftOutGrid } from './chain.js';
import { count, expiryLabel, percent, points, significant } from './format.js';
import { type Facts, type Grid, notesSection, type Section, warningSection } from './section.js';

const MOST_SHOWN = 5;
/** A surface misses a live chain by about a hundredth of its level. */
const POOR_FIT = 0.1;

export function surfaceFacts(result: SurfaceResult): Facts {
  const { method, rmseVol, insideSpread, quotesUsed, rejected, surfaceArbitrage, quoteArbitrage, repair } =
    result;
  const facts: (Facts['facts'][number] | undefined | false)[] = [
    [
      'RMSE',
      points(rmseVol),
      `volatility points, on ${count(quotesUsed)} of ${count(quotesUsed + rejected.length)} quotes`,
    ],
    insideSpread !== undefined && ['Inside the spread', percent(insideSpread), 'of the quotes used'],
    [
      'Arbitrage in the surface',
      count(surfaceArbitrage.count),
      `violations at ${count(surfaceArbitrage.checked)} grid points`,
    ],
    [
      'Arbitrage in the quotes',
      count(quoteArbitrage.count),
      `violations among the mids, ${count(quoteArbitrage.tradable)} of them at bid and ask`,
    ],
    repair && [
      'Quotes repaired',
      count(repair.changed),
      `${count(repair.leftSpread)} of them to beyond the spread`,
    ],
  ];
  return { title: `Surface by the method ${method}`, facts: facts.filter((fact) => !!fact) };
}

export function violationGrid({ quoteArbitrage }: SurfaceResult): Grid[] {
  const rows = quoteArbitrage.violations
    .slice(0, MOST_SHOWN)
    .map(({ kind, expiry, strike, size, lines, isTradable }) => [
      kind,
      expiryLabel({ expiry }),
      significant(strike, 8),
      significant(size, 3),
      isTradable ? 'yes' : 'no',
      listLines([...new Set(lines)].sort((a, b) => a - b)),
    ]);
  const header = ['Kind', 'Expiry', 'Strike', 'Size', 'Tradable', 'Where'];
  return rows.length > 0
    ? [{ title: 'Largest arbitrages among the mids', header, textColumns: [0, 1, 4, 5], rows }]
    : [];
}

export function surfaceWarnings({
  converged,
  arbitrageViolations,
  rmseVol,
  quotes,
  marketNeeds,
}: SurfaceResult): string[] {
  const isPoor = rmseVol > POOR_FIT * mean(quotes.map(({ volatility }) => volatility));
  return [
    !converged && 'The fit stopped at its limit of steps, so a closer one may exist.',
    arbitrageViolations > 0 &&
      'The surface has arbitrage, and no local volatility where it does. The default method has none.',
    isPoor && 'The surface is far from some quotes. Look for wide or stale ones in the fit by expiry.',
    marketNeeds.length > 0 &&
      `Volatilities stand as they are, but give ${marketNeeds.join(' and ')} before using prices.`,
  ].filter((warning) => warning !== false);
}

export const describeSurface = (result: SurfaceResult): Section[] => [
  expiryGrid(result.quotes),
  ...leftOutGrid(result.rejected),
  ...violationGrid(result),
  ...notesSection(result.notes),
  surfaceFacts(result),
  ...warningSection(surfaceWarnings(result)),
];
