import { writeFile } from 'node:fs/promises';
import { parse, View } from 'vega';
import { compile } from 'vega-lite';
import { exactDelta, learnDelta } from './noisy-delta.js';

const MATURITY = 0.3;
const { free, constrained } = await learnDelta(1);
const values = Array.from({ length: 121 }, (_, i) => {
  const point = { spot: 26 + i / 4, maturity: MATURITY };
  const [delta, reach] = [free.gradient(point).spot, 1.96 * free.gradientUncertainty(point).spot];
  return {
    spot: point.spot,
    low: delta - reach,
    high: delta + reach,
    'Free, with its 95% band': delta,
    Constrained: constrained.gradient(point).spot,
    'Black-Scholes': exactDelta(point.spot, MATURITY),
  };
});

const curves = Object.keys(values[0]).slice(3);
const colours = ['#e0852b', '#2563b0', '#1c2530'];
const y = (field: string) =>
  ({ field, type: 'quantitative', title: 'Delta', scale: { nice: false } }) as const;
const { spec } = compile({
  title: `Delta from 400 noisy prices, ${MATURITY} years from expiry`,
  width: 560,
  height: 340,
  data: { values },
  encoding: {
    x: { field: 'spot', type: 'quantitative', title: 'Spot', scale: { zero: false, nice: false } },
  },
  layer: [
    {
      mark: { type: 'area', color: colours[0], opacity: 0.2 },
      encoding: { y: y('low'), y2: { field: 'high' } },
    },
    {
      transform: [{ fold: curves }],
      mark: { type: 'line', strokeWidth: 1.5 },
      encoding: {
        y: y('value'),
        color: {
          field: 'key',
          scale: { domain: curves, range: colours },
          legend: { title: null, orient: 'top-left', labelLimit: 200 },
        },
      },
    },
  ],
  config: { aria: false },
});
const svg = await new View(parse(spec), { renderer: 'none' }).toSVG();
await writeFile(new URL('../../docs/noisy-delta.svg', import.meta.url), svg);
