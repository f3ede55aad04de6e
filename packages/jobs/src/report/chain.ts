import type { QuoteVolatility } from '@kolmo/calibration';
import type { Model } from '@kolmo/sde';
import type { CalibrateResult, ImpliedVolResult } from '../chain.js';
import { expiryGrid, fitFacts, impliedVolOverview, leftOutGrid } from '../summary/chain.js';
import { count, percent, points } from '../summary/format.js';
import { modelName } from '../summary/parameters.js';
import { type Facts, notesSection } from '../summary/section.js';
import type { Content } from './html.js';
import { baseName, heading, page, sections } from './page.js';
import { residualFigure, smileFigure } from './smiles.js';

export const sourceOf = (chainName: string, { date }: { readonly date?: string | undefined }): string =>
  `From ${baseName(chainName)}${date ? `, quotes of ${date}` : ''}`;

export function fitTile(fit: CalibrateResult<Model>): Facts['facts'][number] {
  const { rmseVol, quotesUsed, insideSpread } = fit;
  const inside = insideSpread === undefined ? '' : `; ${percent(insideSpread, 2)} inside the spread`;
  return [
    `Volatility RMSE of ${modelName(fit)}`,
    `${points(rmseVol)} points`,
    `${count(quotesUsed)} quotes${inside}`,
  ];
}

export async function calibrationParts(fit: CalibrateResult<Model>): Promise<Content> {
  return [
    sections(fitFacts(fit)),
    await smileFigure(fit.quotes, modelName(fit)),
    await residualFigure(fit.quotes, modelName(fit)),
    sections(expiryGrid(fit.quotes)),
    heading('How the file was read'),
    sections(...leftOutGrid(fit.rejected), ...notesSection(fit.notes)),
  ];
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
