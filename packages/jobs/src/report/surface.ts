import type { Surface } from '@kolmo/volatility';
import { expiryGrid, leftOutGrid, rejectedGrid } from '../summary/chain.js';
import { expiryLabel } from '../summary/format.js';
import { thinned } from '../summary/picks.js';
import { notesSection, warningSection } from '../summary/section.js';
import { surfaceFacts, surfaceWarnings, violationGrid } from '../summary/surface.js';
import type { SurfaceResult } from '../surface.js';
import { sourceOf } from './chain.js';
import { chart, evenly, isNarrow, quantity, WIDTH } from './chart.js';
import type { Content, Markup } from './html.js';
import { figure, heading, page, sections, tiles } from './page.js';
import { residualFigure, smileFigure } from './smiles.js';

const MOST_CURVES = 6;
/** Standard deviations of the log-price from the forward. */
const REACH = [-4, 3] as const;

const DISTANCE = ['Log of strike over forward,', 'in standard deviations at the money'];

/** A curve for each of a few expiries, against the standard deviations from the forward, so that all share one axis. */
function curves(
  surface: Surface,
  title: string,
  width: number,
  height: (strike: number, expiry: number, deviation: number) => number,
): Promise<Markup> {
  const expiries = thinned(surface.domain, MOST_CURVES).map(({ expiry }) => expiry);
  const values = expiries.flatMap((expiry) => {
    const forward = surface.forward(expiry);
    const deviation = surface.impliedVolatility({ strike: forward, expiry }) * Math.sqrt(expiry);
    if (!(deviation > 0)) return [];
    return evenly(REACH, 141).map((distance) => ({
      expiry: expiryLabel({ expiry }),
      distance,
      height: height(forward * Math.exp(distance * deviation), expiry, deviation),
    }));
  });
  return chart(
    {
      data: { values },
      width: isNarrow(width) ? width : width - 60,
      height: 260,
      mark: { type: 'line', strokeWidth: 1.5 },
      encoding: {
        x: quantity('distance', isNarrow(width) ? DISTANCE : DISTANCE.join(' ')),
        y: quantity('height', title, { scale: { zero: true } }),
        color: {
          field: 'expiry',
          type: 'ordinal',
          title: 'Expiry',
          scale: {
            domain: expiries.map((expiry) => expiryLabel({ expiry })),
            scheme: { name: 'viridis', extent: [0, 0.85] },
          },
        },
      },
    },
    width,
  );
}

export const surfaceHeadline = (result: SurfaceResult): Content => [
  tiles(surfaceFacts(result).facts),
  sections(...warningSection(surfaceWarnings(result))),
];

export async function surfaceFigures(
  result: SurfaceResult,
  surface: Surface,
  width = WIDTH.full,
): Promise<Content> {
  const densities = await curves(
    surface,
    'Density',
    width,
    (strike, expiry, deviation) => surface.density({ strike, expiry }) * strike * deviation,
  );
  const local = await curves(
    surface,
    'Local volatility, percent',
    width,
    (strike, expiry) => 100 * surface.localVolatility({ strike, expiry }),
  );
  return [
    figure(
      'Densities',
      'The risk-neutral density of the standardised log-price. A dip below 0 would be a butterfly arbitrage.',
      densities,
    ),
    figure(
      'Local volatility',
      "Dupire's volatility at the same expiries. A gap in a curve would be an arbitrage.",
      local,
    ),
    await residualFigure(result.quotes, 'the surface', width),
    sections(expiryGrid(result.quotes)),
  ];
}

export const quoteSections = (result: SurfaceResult): Content =>
  sections(
    ...violationGrid(result),
    ...leftOutGrid(result.rejected),
    ...rejectedGrid(result.rejected),
    ...notesSection(result.notes),
  );

export async function surfaceReport(
  result: SurfaceResult,
  surface: Surface,
  chainName: string,
): Promise<string> {
  return page('Volatility surface', `${sourceOf(chainName, result)}, by the method ${result.method}`, [
    surfaceHeadline(result),
    await smileFigure(result.quotes, 'Surface'),
    await surfaceFigures(result, surface),
    heading('The quotes'),
    quoteSections(result),
  ]);
}
