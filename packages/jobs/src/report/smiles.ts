// Plots of a chain's volatilities, and of where a model misses them.
import { groupBy } from '@kolmo/market/chain';
import type { FittedQuote, QuoteVolatility } from '@kolmo/calibration';
import { mean } from '@kolmo/math/mean';
import { fitQuality } from '../chain.js';
import { smilesOf } from '../summary/chain.js';
import { count, expiryLabel, percent, points, significant } from '../summary/format.js';
import { thinned, worstMiss } from '../summary/picks.js';
import { chart, COLOURS, isNarrow, type Panel, quantity, WIDTH } from './chart.js';
import type { Markup } from './html.js';
import { figure } from './page.js';

type Plotted = QuoteVolatility & { readonly modelVolatility?: number };

const LEAST_PANEL = 190;
const MOST = { smiles: 12, stacked: 4, strikes: 70, columns: 60 };
const SERIES = { Bid: COLOURS.blue, Ask: COLOURS.orange, Quote: COLOURS.blue };
/** Of the strike over the forward. */
const BANDS = [0.3, 0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.95, 1, 1.05, 1.1, 1.15, 1.2, 1.3, 1.5, 2];

function smilePoints(smile: readonly Plotted[], order: number, model: string): { series: string }[] {
  const { expiry, expiryDate } = smile[0];
  const panel = expiryDate ? `${expiryDate} (${significant(365 * expiry, 4)} days)` : expiryLabel(smile[0]);
  const byStrike = smile.toSorted((a, b) => a.strike - b.strike);
  return thinned(byStrike, MOST.strikes).flatMap((quote) => {
    const { strike, forward, bidVolatility, askVolatility, volatility, modelVolatility } = quote;
    const market =
      quote.ask === undefined ? { Quote: volatility } : { Bid: bidVolatility, Ask: askVolatility };
    return Object.entries({ ...market, [model]: modelVolatility })
      .filter(([, value]) => value !== undefined)
      .map(([series, value]) => ({
        panel,
        order,
        series,
        moneyness: strike / forward,
        volatility: 100 * value!,
      }));
  });
}

export async function smileFigure(
  quotes: readonly Plotted[],
  model = 'Model',
  width = WIDTH.full,
): Promise<Markup> {
  const smiles = smilesOf(quotes);
  const shown = thinned(smiles, isNarrow(width) ? MOST.stacked : MOST.smiles);
  const values = shown.flatMap((smile, order) => smilePoints(smile, order, model));
  const series = Object.entries({ ...SERIES, [model]: COLOURS.ink }).filter(([name]) =>
    values.some((value) => value.series === name),
  );
  const columns = Math.min(shown.length, shown.length > 6 ? 4 : 3, Math.floor(width / LEAST_PANEL) || 1);
  const isModel = { field: 'series', equal: model };
  const drawing = await chart({
    data: { values },
    columns,
    bounds: 'flush',
    spacing: { row: 56, column: 44 },
    facet: { field: 'panel', title: null, sort: { field: 'order', op: 'min' } },
    resolve: { scale: { x: 'independent', y: 'independent' } },
    spec: {
      width: Math.min(width / columns, WIDTH.half),
      height: columns > 3 || isNarrow(width) ? 140 : 190,
      encoding: {
        x: quantity('moneyness', null, { axis: { tickCount: 5 } }),
        y: quantity('volatility', null, { axis: { tickCount: 5, minExtent: 24 }, scale: { zero: false } }),
        color: {
          field: 'series',
          scale: { domain: series.map(([name]) => name), range: series.map(([, colour]) => colour) },
          legend: { title: null, orient: 'top' },
        },
      },
      layer: [
        { transform: [{ filter: { not: isModel } }], mark: { type: 'circle', size: 13, opacity: 0.75 } },
        { transform: [{ filter: isModel }], mark: { type: 'line', strokeWidth: 1.3 } },
      ],
    },
  });
  const caption =
    'Implied volatility in percent (up) against the strike over the forward (across), for ' +
    `${shown.length} of ${count(smiles.length)} expiries and up to ${MOST.strikes} strikes of each.`;
  return figure('Smiles', caption, drawing);
}

function bandOf({ strike, forward }: FittedQuote): number {
  return BANDS.findLastIndex((edge) => edge <= strike / forward) + 1;
}

function bandLabel(band: number): string {
  if (band === 0) return `below ${BANDS[0]}`;
  return band === BANDS.length ? `above ${BANDS[band - 1]}` : `${BANDS[band - 1]} to ${BANDS[band]}`;
}

/** Says in words where the largest misses are. */
function verdict(quotes: readonly FittedQuote[], model: string): string {
  const worst = worstMiss(quotes);
  const near = quotes.filter(({ strike, forward }) => Math.abs(strike / forward - 1) <= 0.1);
  const far = quotes.filter(({ strike, forward }) => Math.abs(strike / forward - 1) > 0.1);
  const { insideSpread } = fitQuality(quotes);
  const rmse = (some: readonly FittedQuote[]): string => points(fitQuality(some).rmseVol);
  return [
    near.length > 0 &&
      far.length > 0 &&
      `The RMSE is ${rmse(near)} points within 10% of the forward and ${rmse(far)} beyond.`,
    `The worst miss is ${points(Math.abs(worst.residual))} points too ${worst.residual < 0 ? 'low' : 'high'}, ` +
      `on the ${significant(worst.strike, 8)} ${worst.right} of ${expiryLabel(worst)}.`,
    insideSpread !== undefined &&
      `On ${percent(insideSpread)} of the quotes ${model} lies between bid and ask.`,
  ]
    .filter(Boolean)
    .join(' ');
}

export async function residualFigure(
  quotes: readonly FittedQuote[],
  model: string,
  room = WIDTH.full,
): Promise<Markup> {
  const smiles = thinned(smilesOf(quotes), Math.floor((MOST.columns * room) / WIDTH.full));
  const expiries = smiles.map((smile) => {
    const { rmseVol, insideSpread } = fitQuality(smile);
    return { expiry: expiryLabel(smile[0]), rmse: 100 * rmseVol, inside: insideSpread };
  });
  const cells = smiles.flatMap((smile, k) =>
    [...groupBy(smile, bandOf)].map(([band, alike]) => ({
      expiry: expiries[k].expiry,
      band: bandLabel(band),
      order: -band,
      residual: 100 * mean(alike.map(({ residual }) => residual)),
    })),
  );
  const sizes = cells.map(({ residual }) => Math.abs(residual)).sort((a, b) => a - b);
  // A few cells far out in the wings would wash out all the others.
  const reach = Number(sizes[Math.floor(0.95 * (sizes.length - 1))].toPrecision(1)) || 1;
  const width = Math.min(room - 40, 70 * smiles.length);
  const domain = [...new Set(expiries.map(({ expiry }) => expiry))];
  const x = { field: 'expiry', type: 'ordinal' as const, scale: { domain } };
  const labelled = { ...x, title: null, axis: { labelAngle: width / smiles.length < 70 ? -60 : 0 } };
  const bars = (field: string, title: string, isLast: boolean, format?: string): Panel => ({
    data: { values: expiries },
    width,
    height: 70,
    mark: { type: 'bar', color: COLOURS.grey } as const,
    encoding: {
      x: isLast ? labelled : { ...x, axis: null },
      y: { field, title, type: 'quantitative', stack: null, axis: { format, tickCount: 3 } } as const,
    },
  });
  const hasSpreads = expiries.some(({ inside }) => inside !== undefined);
  const drawing = await chart(
    {
      spacing: 14,
      vconcat: [
        {
          data: { values: cells },
          width,
          height: { step: 19 },
          mark: { type: 'rect', stroke: 'white', strokeWidth: 1 },
          encoding: {
            x: { ...x, axis: null },
            y: {
              field: 'band',
              type: 'ordinal',
              title: 'Strike over forward',
              sort: { field: 'order', op: 'min' },
            },
            color: quantity('residual', null, {
              scale: { scheme: 'redblue', reverse: true, domain: [-reach, reach], clamp: true },
              legend: { title: ['Fit minus', 'market, points'] },
            }),
          },
        },
        bars('rmse', 'RMSE, points', !hasSpreads),
        ...(hasSpreads ? [bars('inside', 'Inside spread', true, '%')] : []),
      ],
    },
    room,
  );
  const key = `Each cell is the mean miss of its quotes: red where ${model} is too high, blue where too low, strongest from ${reach} points.`;
  return figure(`Where ${model} misses`, `${verdict(quotes, model)} ${key}`, drawing);
}
