import type { CalibrateFileResult, SwaptionResult } from '../calibrate/calibrate.js';
import { historyFacts, historyWarnings, parameterGrid, swaptionFacts } from '../summary/calibration.js';
import { fitWarnings, leftOutGrid } from '../summary/chain.js';
import { count } from '../summary/format.js';
import { modelName } from '../summary/parameters.js';
import { type Facts, notesSection, warningSection } from '../summary/section.js';
import { volatilityUnit } from '../summary/volatility-unit.js';
import { calibrationParts, fitTile, sourceOf } from './chain.js';
import { historyFigure } from './history.js';
import type { Content } from './html.js';
import { baseName, heading, page, sections, tiles } from './page.js';
import { missFigure, termFigure } from './swaptions.js';

function swaptionTile(fit: SwaptionResult): Facts['facts'][number] {
  const unit = volatilityUnit(fit);
  return [`RMSE in ${unit.name}`, unit.show(fit.rmseVol), `${count(fit.quotesUsed)} swaptions`];
}

async function swaptionParts(fit: SwaptionResult): Promise<Content> {
  return [
    sections(swaptionFacts(fit)),
    await termFigure(fit),
    await missFigure(fit),
    heading('How the file was read'),
    sections(...leftOutGrid(fit.rejected), ...notesSection(fit.notes)),
  ];
}

export async function calibrationReport(fit: CalibrateFileResult, fileName: string): Promise<string> {
  const { history } = fit;
  const day = [
    sections(...warningSection(fitWarnings(fit))),
    await ('quoting' in fit ? swaptionParts(fit) : calibrationParts(fit)),
  ];
  if (!history) {
    const tile = 'quoting' in fit ? swaptionTile(fit) : fitTile(fit);
    return page(`${modelName(fit)} against the market`, sourceOf(fileName, fit), [tiles([tile]), day]);
  }
  const { title, facts } = historyFacts(fit, history);
  return page(title, `From ${baseName(fileName)}`, [
    tiles(facts.filter(([label]) => label !== 'Converged')),
    sections(...warningSection(historyWarnings(history))),
    await historyFigure(fit, history),
    sections({ ...parameterGrid(history), title: 'Their ranges' }),
    heading(`The last day, ${fit.date}`),
    day,
  ]);
}
