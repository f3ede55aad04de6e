// The classical hedges, as policies. They trade the asset alone.
import { refuse } from '@kolmo/kernel/errors';
import { validate } from '@kolmo/market';
import type { Surrogate } from '@kolmo/surrogates';
import * as z from 'zod';
import { Policy } from '../policy.js';
import { formulaRule, type Formulas } from '../rules/formula.js';
import { Book, type ViewSettings } from './book.js';
import type { HedgeProblem } from './problem.js';
import { surrogateDeltaRule } from './surrogate-delta.js';

export function policyOf(book: Book, formulas: Formulas, field: string, settings?: ViewSettings): Policy {
  const view = book.view(settings);
  const idle = Object.fromEntries(book.positions.entries.map(({ name }) => [name, 0]));
  return new Policy(view, formulaRule(view, { ...idle, ...formulas }, field));
}

export const sharesIn = ({
  positions,
  instruments,
}: Book): Book['positions']['entries'][number] | undefined =>
  positions.entries.find(({ name }) => instruments[name].type === 'asset');

const sharesOf = (book: Book): Book['positions']['entries'][number] =>
  sharesIn(book) ?? refuse('instruments', 'must include the asset for a delta hedge');

function greeksOf({ greeks, problem }: Book): NonNullable<Book['greeks']> {
  if (problem.product.payoff !== undefined)
    refuse('product', 'must be a call or a put for a Black-Scholes delta. Use surrogateDeltaHedge');
  return greeks ?? refuse('volatility', 'must be given for a Black-Scholes delta under this model');
}

/** A hedge with a formula for each instrument's position. Those left out are not held. */
export const formulaHedge = (problem: HedgeProblem, positions: Formulas): Policy =>
  policyOf(new Book(problem), positions, 'positions');

export const deltaPositions = (book: Book): Formulas => ({
  [sharesOf(book).name]: `${book.problem.sold ?? 1} * ${greeksOf(book).delta}`,
});

export function deltaHedge(problem: HedgeProblem): Policy {
  const book = new Book(problem);
  return policyOf(book, deltaPositions(book), 'volatility');
}

/** Trades to the nearest edge of a band around delta, which is best for small costs (Whalley and Wilmott, 1997). */
export function whalleyWilmottHedge(problem: HedgeProblem, settings: { readonly aversion: number }): Policy {
  const { aversion } = validate(z.strictObject({ aversion: z.number().positive() }), settings);
  const book = new Book(problem);
  const [{ name, offset }, { delta, gamma }, { sold = 1 }] = [sharesOf(book), greeksOf(book), problem];
  const held = book.positions.size > 1 ? `held[${offset}]` : 'held';
  // The aversion is to today's money. With one to money at expiry, it would grow by exp(r T).
  const cubed = `1.5 * ${book.costs[offset]} * exp(r * t) * abs(${book.asset}) * (${sold} * ${gamma})^2 / bandAversion`;
  const [centre, half] = [`${sold} * ${delta}`, `(${cubed})^(1 / 3)`];
  const position = `min(max(${held}, ${centre} - ${half}), ${centre} + ${half})`;
  return policyOf(book, { [name]: position }, 'volatility', { parameters: { bandAversion: aversion } });
}

/** Holds the derivative of a learned price. `inputs` has a formula for each of the surrogate's inputs. */
export function surrogateDeltaHedge(problem: HedgeProblem, surrogate: Surrogate, inputs: Formulas): Policy {
  const book = new Book(problem);
  const view = book.view();
  const terms = { inputs, asset: book.asset, shares: sharesOf(book).name, sold: problem.sold ?? 1 };
  return new Policy(view, surrogateDeltaRule(view, surrogate, terms));
}
