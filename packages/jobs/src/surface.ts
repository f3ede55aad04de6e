// The job that turns an option chain into a volatility surface.
import type { Chain } from '@kolmo/market';
import {
  europeanQuotes,
  fitSurface,
  quoteArbitrage,
  repairQuotes,
  surfaceArbitrage,
} from '@kolmo/volatility';
import type {
  ArbitrageReport,
  MethodName,
  QuoteViolation,
  Surface,
  SurfaceFit,
  SurfaceSettings,
  Violation,
} from '@kolmo/volatility';
import type { ChainFacts } from './chain.js';
import { during, type JobOptions } from './options.js';

export interface SurfaceJobSettings extends Omit<SurfaceSettings, 'seed'> {
  /** The quotes are of American options, and are converted first. */
  readonly american?: boolean | undefined;
  /** Arbitrage is taken out of the quotes before the fit. */
  readonly repair?: boolean | undefined;
}

export interface SurfaceResult extends Omit<SurfaceFit, 'surface'>, Omit<ChainFacts, 'expiries'> {
  readonly method: MethodName;
  /** In the fitted surface, on a dense grid that reaches well past the quotes. */
  readonly arbitrageViolations: number;
  readonly surfaceArbitrage: ArbitrageReport;
  /** Among the mids, before any repair. `tradable` counts those that survive the spreads. */
  readonly quoteArbitrage: ArbitrageReport<QuoteViolation> & { readonly tradable: number };
  readonly repair?: { readonly changed: number; readonly leftSpread: number };
  readonly notes: readonly string[];
}

const MOST_LISTED = 100;

const shortened = <Found extends Violation>(report: ArbitrageReport<Found>): ArbitrageReport<Found> => ({
  ...report,
  violations: report.violations.slice(0, MOST_LISTED),
});

export async function surfaceJob(
  chain: Chain,
  { american, repair, ...settings }: SurfaceJobSettings = {},
  options: JobOptions = {},
): Promise<{ readonly result: SurfaceResult; readonly surface: Surface }> {
  const european = american
    ? await europeanQuotes({ quotes: chain, ...during('Converting American quotes', options) })
    : chain;
  const raw = quoteArbitrage({ quotes: european });
  const mended = repair ? await repairQuotes({ quotes: european, signal: options.signal }) : undefined;
  const request = {
    ...settings,
    ...during('Fitting the surface', options),
    quotes: mended ?? european,
    seed: options.seed,
  };
  const { surface, quotes, rejected, ...figures } = await fitSurface(request);
  const found = surfaceArbitrage(surface);
  const result = {
    method: surface.method,
    ...figures,
    arbitrageViolations: found.count,
    surfaceArbitrage: shortened(found),
    quoteArbitrage: {
      ...shortened(raw),
      tradable: raw.violations.filter(({ isTradable }) => isTradable).length,
    },
    ...(mended && {
      repair: {
        changed: mended.changed,
        leftSpread: mended.quotes.filter(({ leftSpread }) => leftSpread).length,
      },
    }),
    date: chain.date,
    market: surface.market,
    marketNeeds: chain.marketNeeds,
    notes: [
      ...chain.notes,
      ...(american ? ['The quotes were converted from American to European prices.'] : []),
    ],
    quotes,
    rejected,
  };
  return { result, surface };
}
