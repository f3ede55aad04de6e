import type { Greeks } from '@kolmo/pricing';
import { isOnRates } from '../any-method.js';
import { entriesOf } from '../greek-entries.js';
import type { PriceJobResult } from '../price.js';
import { boundFacts } from './bounds.js';
import { count, counted, percent, significant, toError } from './format.js';
import { describeProduct } from './product.js';
import { type Facts, grid, type Grid, notesSection, type Section, warningSection } from './section.js';
import { ABSOLUTE_MODELS, RATE_UNITS, type Units, UNITS } from './units.js';

function unitsOf({ job: { product, model } }: PriceJobResult): Units {
  if (isOnRates(product)) return model?.type === 'black' ? { ...RATE_UNITS, vega: UNITS.vega } : RATE_UNITS;
  return ABSOLUTE_MODELS.includes(model?.type) ? { ...UNITS, vega: [UNITS.vega[0]] } : UNITS;
}

function greekGrid(result: PriceJobResult): Grid[] {
  const { greeks = {}, greekErrors = {} } = result;
  const units = unitsOf(result);
  const rows = Object.entries(greeks).flatMap(([greek, values]) => {
    const errors = new Map(entriesOf(greek, greekErrors[greek as keyof Greeks]));
    return entriesOf(greek, values).map(([name, value]) => {
      const error = errors.get(name);
      const [unit, onScreens, divisor] = units[greek] ?? [`per 1.00 of ${name.replace('parameters.', '')}`];
      const shown = (by: number, digits: number): string =>
        error ? toError(value / by, error / by) : significant(value / by, digits);
      const scaled = divisor ? `${shown(divisor, 5)} ${onScreens}` : '';
      return [name, shown(1, 7), error === undefined ? '' : significant(error, 2), unit, scaled];
    });
  });
  const header = ['Greek', 'Value', 'Standard error', 'Unit', 'That is'];
  return rows.length > 0 ? [grid({ title: 'Greeks', header, textColumns: [0, 3, 4], rows })] : [];
}

function levelGrid({ levels = [] }: PriceJobResult): Grid[] {
  const rows = levels.map((level) =>
    'nodes' in level
      ? [count(level.nodes), count(level.steps), significant(level.price, 9)]
      : [
          count(level.steps),
          count(level.paths),
          toError(level.mean, level.standardError),
          significant(level.standardError, 2),
        ],
  );
  if (rows.length === 0) return [];
  const [title, header] =
    'nodes' in levels[0]
      ? ['Grids, before extrapolation', ['Nodes', 'Steps', 'Price']]
      : ['Levels, which add up to the price', ['Steps', 'Paths', 'Mean', 'Standard error']];
  return [grid({ title, header, textColumns: [], rows })];
}

function rateFacts({
  price,
  standardError,
  parRate,
  annuity,
  accruedInterest,
}: PriceJobResult): Facts['facts'] {
  const facts: Facts['facts'][number][] = [];
  if (accruedInterest !== undefined) {
    facts.push(['Accrued interest', significant(accruedInterest, 10), 'included in the price']);
    facts.push(['Clean price', toError(price - accruedInterest, standardError)]);
  }
  if (parRate !== undefined) facts.push(['Par rate', percent(parRate, 7), 'a year']);
  if (annuity !== undefined) facts.push(['Annuity', significant(annuity, 8), 'per 1 of notional']);
  return facts;
}

function priceUnit({ job: { product } }: PriceJobResult): string {
  const { notional, initial } = product as { notional?: number; initial?: unknown };
  const isSized = isOnRates(product) || initial !== undefined;
  if (!isSized) return 'in the currency of the spot';
  return `for a notional of ${(notional ?? 1).toLocaleString('en-US', { maximumFractionDigits: 10 })}`;
}

function priceFacts(result: PriceJobResult): Facts {
  const { job, price, standardError, error, method, paths, steps = 0, scheme, seed, runtime } = result;
  const { sobol, antithetic } = (job.method ?? {}) as { sobol?: boolean; antithetic?: boolean };
  const kind = `${antithetic ? 'antithetic ' : ''}${sobol ? 'Sobol ' : ''}`;
  const simulation =
    paths && `${count(paths)} ${kind}paths, ${counted(steps, 'step')}, ${scheme} scheme, seed ${seed}`;
  const accuracy: Facts['facts'] = simulation
    ? [['Standard error', significant(standardError, 2)]]
    : error === undefined
      ? []
      : [['Numerical error', significant(error, 1), 'estimated']];
  return {
    title: describeProduct(job.product),
    facts: [
      ['Price', toError(price, standardError || error), priceUnit(result)],
      ...accuracy,
      ...boundFacts(result),
      ...rateFacts(result),
      ['Model', job.model?.type ?? 'none'],
      ['Method', method, simulation || ''],
      ['Device', runtime.device],
    ],
  };
}

export const describePrice = (result: PriceJobResult): Section[] => [
  priceFacts(result),
  ...greekGrid(result),
  ...levelGrid(result),
  ...(result.converged === false ? warningSection : notesSection)(result.notes),
];
