import type { Config, TopLevelSpec } from 'vega-lite';
import { Markup } from './html.js';

/** One of several plots that are drawn together. */
export type Panel = Extract<TopLevelSpec, { vconcat: unknown }>['vconcat'][number];

export const COLOURS = {
  blue: '#2563b0',
  orange: '#e0852b',
  ink: '#1c2530',
  red: '#c2362b',
  grey: '#8b97a5',
};
/** The width of a plot that fills the page, and of one of two side by side. */
export const WIDTH = { full: 860, half: 440 };

/** On a phone, panels stack and legends go beneath. */
export const isNarrow = (width: number): boolean => width < WIDTH.half;

const FONT = 'system-ui, Helvetica, Arial, sans-serif';
const TEXT = { labelColor: '#5b6876', labelFontSize: 11, titleColor: COLOURS.ink, titleFontSize: 12 };

const CONFIG: Config = {
  font: FONT,
  aria: false,
  view: { stroke: null },
  axis: {
    ...TEXT,
    titleFontWeight: 'normal',
    gridColor: '#edf0f4',
    domainColor: '#c5ccd5',
    tickColor: '#c5ccd5',
  },
  legend: { ...TEXT, labelFontSize: 12, labelLimit: 320, titleFontWeight: 'normal', symbolOpacity: 1 },
  header: { labelColor: COLOURS.ink, labelFontSize: 12, labelFontWeight: 'bold', labelPadding: 4 },
};

const NARROW_CONFIG: Config = { ...CONFIG, legend: { ...CONFIG.legend, orient: 'bottom', columns: 2 } };

/** A numeric axis that fits its data. */
export const quantity = (field: string, title: string | string[] | null, more: object = {}) =>
  ({ field, title, type: 'quantitative', scale: { zero: false, nice: false }, ...more }) as const;

export const evenly = ([from, to]: readonly [number, number], count: number): number[] =>
  Array.from({ length: count }, (_, k) => Math.min(from + ((to - from) * k) / (count - 1), to));

/** Draws a chart as SVG. Users' text belongs in its data and titles, which Vega escapes, never in a field's name. */
export async function chart(spec: TopLevelSpec, width = WIDTH.full): Promise<Markup> {
  const [{ compile }, { parse, View }, { expressionInterpreter }] = await Promise.all([
    import('vega-lite'),
    import('vega'),
    import('vega-interpreter'),
  ]);
  const compiled = compile(spec, { config: isNarrow(width) ? NARROW_CONFIG : CONFIG }).spec;
  // Vega would otherwise generate functions, which a content security policy forbids.
  const view = new View(parse(compiled, {}, { ast: true }), {
    renderer: 'none',
    expr: expressionInterpreter,
  });
  try {
    // Hundredths of a pixel are enough, and halve the file. Text between the tags keeps its digits.
    const svg = await view.toSVG();
    return new Markup(
      svg.replace(/ (?:d|transform|x2|y2)="[^"]*"/g, (part) => part.replace(/(\.\d\d)\d+(?![\de])/g, '$1')),
    );
  } finally {
    view.finalize();
  }
}

/** A bar for each name, in the order given. `x` adds to the axis of the amounts. */
export function barChart(
  values: readonly { name: string; amount: number }[],
  title: string,
  width: number,
  x: object = {},
): Promise<Markup> {
  return chart({
    width,
    height: 22 * values.length,
    data: { values },
    mark: { type: 'bar', color: COLOURS.blue },
    encoding: {
      x: quantity('amount', title, { scale: {}, ...x }),
      y: { field: 'name', type: 'nominal', sort: null, title: null },
    },
  });
}
