// What the network sees of a market: a few dozen uncorrelated numbers of unit size.
import { joined, dot, mean } from '@kolmo/math';
import { principalAxes, scalingOf, scoresOn, standardised, type Rows } from '../rows.js';
import type { Example } from './examples.js';
import type { Snapshot } from './grid.js';

export interface Features {
  /** The examples' mean log volatility at each node. */
  readonly typical: Float64Array;
  readonly quoteAxes: Rows;
  readonly rateAxes: Rows;
  readonly centre: Float64Array;
  readonly spread: Float64Array;
  /** From the standardised summaries to the inputs. */
  readonly whitening: Rows;
}

const QUOTE_AXES = { share: 0.9995, most: 16 };
const SQUARE_AXES = 6;
const RATE_AXES = { share: 0.999, most: 4 };

/**
 * To first order, a least-squares fit sees the quotes only along the directions in which the parameters move them.
 * So those are the axes, and not the ones along which the history happened to vary. The squares carry the second order.
 */
function summaryOf(
  { typical, quoteAxes, rateAxes }: Pick<Features, 'typical' | 'quoteAxes' | 'rateAxes'>,
  { volatilities, rates }: Snapshot,
): Float64Array {
  const moves = volatilities.map((each, i) => each - typical[i]);
  const level = mean(moves);
  const shape = moves.map((move) => move - level);
  const squares = shape.map((each) => each * each);
  return joined([
    [level],
    scoresOn(quoteAxes, shape),
    scoresOn(quoteAxes.slice(0, SQUARE_AXES), squares),
    scoresOn(rateAxes, rates),
  ]);
}

export const inputsOf = (features: Features, snapshot: Snapshot): Float64Array =>
  scoresOn(features.whitening, standardised(summaryOf(features, snapshot), features));

/** The Mahalanobis distance from the middle of the examples. */
export const distanceOf = (inputs: Float64Array): number => Math.sqrt(dot(inputs, inputs));

export function featuresOf(examples: readonly Example[]): Features {
  const middleOf = (rows: Rows): Float64Array => scalingOf(rows, () => 0).centre;
  const rates = examples.map((example) => example.rates);
  const usualRates = middleOf(rates);
  const rateMoves = rates.map((row) => row.map((rate, i) => rate - usualRates[i]));
  const tangents = examples.flatMap((example) => example.tangents);
  const axes = {
    typical: middleOf(examples.map(({ volatilities }) => volatilities)),
    quoteAxes: principalAxes(tangents, QUOTE_AXES.share, QUOTE_AXES.most).directions,
    rateAxes: principalAxes(rateMoves, RATE_AXES.share, RATE_AXES.most).directions,
  };
  const summaries = examples.map((example) => summaryOf(axes, example));
  const scaling = scalingOf(summaries, () => 1e-6);
  const { directions, deviations } = principalAxes(
    summaries.map((summary) => standardised(summary, scaling)),
    1 - 1e-6,
  );
  const whitening = directions.map((direction, k) => direction.map((x) => x / deviations[k]));
  return { ...axes, ...scaling, whitening };
}
