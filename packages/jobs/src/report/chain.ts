import type { QuoteVolatility } from '@kolmo/calibration';
import type { CalibrateResult, ChainFacts, ImpliedVolResult } from '../chain.js';
import { expiryGrid, fitFacts, fitWarnings, impliedVolOverview, leftOutGrid } from '../summary/chain.js';
import { count, percent, points } from '../summary/format.js';
import { type Facts, notesSection, warningSection } from '../summary/section.js';
import type { Content } from './html.js';
import { baseName, heading, page, sections, tiles } from './page.js';
import { residualFigure, smileFigure } from './smiles.js';

export const sourceOf = (chainName: string, { date }: ChainFacts): string =>
  `From ${baseName(chainName)}${date ? `, quotes of ${date}` : ''}`;

export function fitTile({ rmseVol, quotesUsed, insideSpread }: CalibrateResult): Facts['facts'][number] {
  const inside = insideSpread === undefined ? '' : `; ${percent(insideSpread, 2)} inside the spread`;
  return ['Heston’s volatility RMSE', `${points(rmseVol)} points`, `${count(quotesUsed)} quotes${inside}`];
}

export async function calibrationParts(fit: CalibrateResult): Promise<Content> {
  return [
    sections(fitFacts(fit)),
    await smileFigure(fit.quotes),
    await residualFigure(fit.quotes),
    sections(expiryGrid(fit.quotes)),
    heading('How the file was read'),
    sections(...leftOutGrid(fit.rejected), ...notesSection(fit.notes)),
  ];
}

export async function calibrationReport(fit: CalibrateResult, chainName: string): Promise<string> {
  return page('Heston against the market', sourceOf(chainName, fit), [
    tiles([fitTile(fit)]),
    sections(...warningSection(fitWarnings(fit))),
    await calibrationParts(fit),
  ]);
}

export async function impliedVolReport(result: ImpliedVolResult, chainName: string): Promise<string> {
  const found = result.quotes.filter((quote) => quote.volatility) as QuoteVolatility[];
  // In the money a spread of a few ticks is many points of volatility, which would hide the smile.
  const outOfTheMoney = found.filter(
    ({ strike, forward, right }) => strike >= forward === (right === 'call'),
  );
  const isTwoSided = new Set(outOfTheMoney.map(({ right }) => right)).size > 1;
  const plotted = isTwoSided ? outOfTheMoney : found;
  return page('Implied volatilities', sourceOf(chainName, result), [
    plotted.length > 0 ? await smileFigure(plotted) : [],
    sections(...impliedVolOverview(result).reverse()),
  ]);
}
