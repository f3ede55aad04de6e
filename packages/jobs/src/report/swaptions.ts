// Plots of a fit to swaptions.
import { groupBy } from '@kolmo/market/chain';
import type { SwaptionResult } from '../calibrate/calibrate.js';
import { lengthLabel, missMatrix } from '../summary/calibration.js';
import { count } from '../summary/format.js';
import { modelName } from '../summary/parameters.js';
import { thinned, worstMiss } from '../summary/picks.js';
import { volatilityUnit } from '../summary/volatility-unit.js';
import { chart, COLOURS, quantity, WIDTH } from './chart.js';
import type { Markup } from './html.js';
import { figure } from './page.js';

const MOST = { panels: 12, rows: 30, columns: 20 };

export async function termFigure(fit: SwaptionResult): Promise<Markup> {
  const [name, { factor, levelName }] = [modelName(fit), volatilityUnit(fit)];
  const distance = ({ strike, parRate }: SwaptionResult['quotes'][number]): number =>
    Math.abs(strike - parRate);
  const central = [...groupBy(fit.quotes, ({ expiry, tenor }) => `${expiry} ${tenor}`).values()].map(
    (alike) => alike.reduce((a, b) => (distance(b) < distance(a) ? b : a)),
  );
  const expiries = [...groupBy(central, ({ expiry }) => expiry)].sort(([a], [b]) => a - b);
  const shown = thinned(expiries, MOST.panels);
  const values = shown.flatMap(([expiry, quotes]) =>
    quotes.flatMap(({ tenor, volatility, modelVolatility }) =>
      Object.entries({ Market: volatility, [name]: modelVolatility }).map(([series, level]) => ({
        panel: `Expiry ${lengthLabel(expiry)}`,
        expiry,
        tenor,
        series,
        level: factor * level,
      })),
    ),
  );
  const columns = Math.min(shown.length, shown.length > 6 ? 4 : 3);
  const isModel = { field: 'series', equal: name };
  const drawing = await chart({
    data: { values },
    columns,
    bounds: 'flush',
    spacing: { row: 56, column: 44 },
    facet: { field: 'panel', title: null, sort: { field: 'expiry', op: 'min' } },
    resolve: { axis: { x: 'independent', y: 'independent' } },
    spec: {
      width: Math.min(WIDTH.full / columns, WIDTH.half),
      height: 130,
      encoding: {
        x: quantity('tenor', null, { axis: { tickCount: 5 }, scale: { zero: true } }),
        y: quantity('level', null, { axis: { tickCount: 5, minExtent: 24 }, scale: { zero: false } }),
        color: {
          field: 'series',
          scale: { domain: ['Market', name], range: [COLOURS.blue, COLOURS.ink] },
          legend: { title: null, orient: 'top' },
        },
      },
      layer: [
        { transform: [{ filter: { not: isModel } }], mark: { type: 'circle', size: 24, opacity: 0.85 } },
        { transform: [{ filter: isModel }], mark: { type: 'line', strokeWidth: 1.3 } },
      ],
    },
  });
  const caption = `Volatility nearest the money in ${levelName} (up) against the swap's tenor in years (across), for ${shown.length} of ${count(expiries.length)} expiries.`;
  return figure('Volatilities', caption, drawing);
}

export async function missFigure(fit: SwaptionResult): Promise<Markup> {
  const [name, unit] = [modelName(fit), volatilityUnit(fit)];
  const { tenors, rows } = missMatrix(fit);
  const columns = thinned([...tenors.keys()], MOST.columns);
  const values = thinned(rows, MOST.rows).flatMap(([years, misses]) =>
    columns
      .filter((k) => misses[k] !== undefined)
      .map((k) => ({
        years,
        length: tenors[k],
        expiry: lengthLabel(years),
        tenor: lengthLabel(tenors[k]),
        miss: unit.factor * misses[k]!,
      })),
  );
  const worst = worstMiss(fit.quotes);
  // A scale beyond the largest miss keeps the darkest cell light enough for its number.
  const reach = 1.6 * unit.factor * Math.abs(worst.residual) || 1;
  const drawing = await chart({
    data: { values },
    width: Math.min(WIDTH.full, 64 * columns.length),
    height: { step: 24 },
    encoding: {
      x: {
        field: 'tenor',
        type: 'ordinal',
        title: 'Tenor',
        sort: { field: 'length', op: 'min' },
        axis: { labelAngle: 0 },
      },
      y: { field: 'expiry', type: 'ordinal', title: 'Expiry', sort: { field: 'years', op: 'min' } },
    },
    layer: [
      {
        mark: { type: 'rect', stroke: 'white', strokeWidth: 1 },
        encoding: {
          color: quantity('miss', null, {
            scale: { scheme: 'redblue', reverse: true, domain: [-reach, reach] },
            legend: null,
          }),
        },
      },
      {
        mark: { type: 'text', fontSize: 11, color: COLOURS.ink },
        encoding: { text: { field: 'miss', format: '.1f' } },
      },
    ],
  });
  const caption =
    `${name} minus market, in ${unit.name}: red where the model is too high, blue where too low. ` +
    `The worst miss is ${unit.show(worst.residual)}, at ${lengthLabel(worst.expiry)} into ${lengthLabel(worst.tenor)}.`;
  return figure(`Where ${name} misses`, caption, drawing);
}
