import { InputError } from '@kolmo/kernel/errors';
import { didYouMean, quote } from '@kolmo/kernel/messages';
import type { Case } from '../case.js';
import { americanChain, americanPut } from './american.js';
import { autoHeston } from './auto-heston.js';
import { boosting } from './boosting.js';
import { bsdeCases } from './bsde.js';
import { controlCases } from './control.js';
import { denseCases } from './dense.js';
import { dependenceCases } from './dependence.js';
import { gp } from './gp.js';
import { hedgingCases } from './hedging.js';
import { hestonCalibration } from './heston-calibration.js';
import { impliedVol } from './implied-vol.js';
import { learn } from './learn.js';
import { learnedCalibrationCases } from './learned-calibration.js';
import { learnedPricerCases } from './learned-pricer.js';
import { mlpCases } from './mlp.js';
import { modelCases } from './models.js';
import { asianBasket, hestonBuiltIn, hestonFromFormulas } from './simulation.js';
import { pdeCases } from './pde.js';
import { portfolioRisk } from './portfolio-risk.js';
import { sobolBasket } from './sobol.js';
import { swaptionCases } from './swaption-calibration.js';
import { stoppingCases } from './stopping.js';
import { surfaceCases } from './surface.js';
import { switchingCases } from './switching.js';
import { textCases } from './text.js';

export const cases: Readonly<Record<string, Case>> = {
  learn,
  'heston-mc': hestonBuiltIn,
  'heston-mc-formulas': hestonFromFormulas,
  'basket-price': asianBasket(10, 100_000),
  'basket-greeks': { ...asianBasket(10, 100_000, ['delta', 'vega']), peerCase: 'basket-greeks' },
  'basket-sobol': sobolBasket,
  'basket-500': asianBasket(500, 2000),
  'basket-500-greeks': asianBasket(500, 2000, ['delta', 'vega']),
  'implied-vol': impliedVol,
  'heston-calibration': hestonCalibration,
  ...swaptionCases,
  ...learnedCalibrationCases,
  'american-put': americanPut,
  'american-chain': americanChain,
  gp,
  boosting,
  'auto-heston': autoHeston,
  ...mlpCases,
  ...denseCases,
  ...dependenceCases,
  ...bsdeCases,
  ...pdeCases,
  ...hedgingCases,
  ...modelCases,
  ...learnedPricerCases,
  ...stoppingCases,
  ...surfaceCases,
  ...switchingCases,
  ...controlCases,
  ...textCases,
  'portfolio-risk': portfolioRisk,
};

export function caseNamed(name: string): Case {
  if (Object.hasOwn(cases, name)) return cases[name];
  const fix = didYouMean(name, Object.keys(cases)) || 'The command "list" shows them all.';
  throw new InputError(`There is no case ${quote(name)}. ${fix}`);
}
