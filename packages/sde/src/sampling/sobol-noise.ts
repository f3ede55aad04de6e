// Scrambled Sobol points place the knots of Brownian bridges, and pseudo-random normals fill in the rest.
import { add, bits, gather, intParameter, iota, lookup, mul, normalOfBits, parameter } from '@kolmo/kernel';
import { row, scatter, slice, stack, sub, toInt, toReal, unset } from '@kolmo/kernel';
import type { Expr, RunOptions } from '@kolmo/kernel';
import { assetCount } from '@kolmo/market';
import { sobolBits, sobolParameters } from '@kolmo/math';
import type { TimeGrid } from '../grid.js';
import { type Noise, type NoiseSource, type NoiseUse, pseudoRandom } from '../noise.js';
import type { KernelValues, Process } from '../process.js';
import { bridge, type BridgeShape, bridgeValues } from './bridge.js';
import { reflected, reflectionValues } from './direction.js';
import { drawShares, drawSizes, drawTimes } from './draws.js';

/** Consecutive rows that take the same `points` points of one scrambling after another. */
export interface SobolRows {
  readonly firstRow: number;
  readonly firstPoint: number;
  /** A power of two from 64. */
  readonly points: number;
}

export interface SobolNoise {
  /** All that the formulas depend on, the process aside. */
  readonly key: string;
  readonly source: NoiseSource;
  /** They serve any grid with the same counts of dates and steps. */
  readonly values: KernelValues;
  rowValues(rows: SobolRows): Promise<KernelValues>;
}

/** Knots for the first normal of a draw, and for the others in all and each. Further factors get none. */
const KNOTS = { first: 32, others: 40, eachOther: 16 };
const MOST_OTHER_FACTORS = 63;
/** The variance that another factor is taken to explain, as a share of the first's. */
const OTHER_WEIGHT = 0.1;

/** A bridge for the normals of a draw from number `offset` on. */
interface Layer extends BridgeShape {
  readonly offset: number;
}

function layersOf(use: NoiseUse, factors: number): Layer[] {
  const width = Math.min(factors - 1, MOST_OTHER_FACTORS);
  const mostKnots = Math.min(Math.max(Math.floor(KNOTS.others / width), 1), KNOTS.eachOther);
  return [
    { name: `noise.${use}.first`, offset: 0, width: 1, mostKnots: KNOTS.first },
    { name: `noise.${use}.others`, offset: 1, width, mostKnots },
  ].filter((layer) => layer.width > 0);
}

/** The earliest dimensions are the most even, so they go to the knots that carry the most variance. */
function dimensionTables(layers: readonly Layer[], values: KernelValues): Record<string, number[]> {
  const entries = layers.flatMap(({ name, offset, width }) =>
    Array.from({ length: (values[`${name}.knots`] as number) * width }, (_, k) => ({
      table: `${name}.dimension`,
      weight: (offset > 0 ? OTHER_WEIGHT : 1) / (Math.floor(k / width) + 1) ** 2,
    })),
  );
  const tables: Record<string, number[]> = {};
  entries.sort((a, b) => b.weight - a.weight).forEach(({ table }, rank) => (tables[table] ??= []).push(rank));
  return tables;
}

function pointOfRow(): (dimensions: Expr) => Expr {
  const number = sub(row(), intParameter('noise.firstRow'));
  const index = add(bits.and(number, intParameter('noise.lastPoint')), intParameter('noise.firstPoint'));
  // Dropping six bits first keeps the quotient exact in float32.
  const scrambling = toInt(mul(toReal(bits.shiftRight(number, 6)), parameter('noise.perScrambling')));
  return sobolBits(index, scrambling);
}

interface Layout {
  readonly layers: readonly Layer[];
  /** The knots settle every normal. */
  readonly complete: boolean;
  readonly reflects: boolean;
}

function bridgedNoise(count: number, use: NoiseUse, { layers, complete, reflects }: Layout): Noise<unknown> {
  const point = pointOfRow();
  const bridges = layers.map((layer) =>
    bridge(layer, (numbers) => normalOfBits(point(lookup(`${layer.name}.dimension`, numbers)))),
  );
  const filler = pseudoRandom(count, use);
  const initial = { filler: filler.initial, positions: bridges.map(({ start }) => start) };
  const noise: Noise<typeof initial> = {
    initial,
    draw(state, index) {
      const fresh = complete ? undefined : filler.draw(state.filler, index);
      const drawn = layers.map(({ offset, width }, k) => {
        const own =
          fresh && (width > 1 ? slice(fresh.normals, offset, width) : gather(fresh.normals, offset));
        return bridges[k].draw(state.positions[k], index, own ?? 0);
      });
      const normals =
        count <= 2
          ? stack(Array.from({ length: count }, (_, k) => drawn[k]?.normals ?? gather(fresh!.normals, k)))
          : layers.reduce(
              (all, { offset, width }, k) =>
                scatter(all, width > 1 ? add(iota(width), offset) : offset, drawn[k].normals),
              fresh?.normals ?? unset(count),
            );
      return {
        normals: reflects ? reflected(normals) : normals,
        state: { filler: fresh?.state ?? state.filler, positions: drawn.map(({ position }) => position) },
      };
    },
  };
  return noise as Noise<unknown>;
}

/** Noise for walks of `process` on `grid`. Run them with its `values`, its `rowValues` and `seedParameters`. */
export async function sobolNoise(process: Process, grid: TimeGrid, options: RunOptions): Promise<SobolNoise> {
  const { factors, leadingFactors } = process.dynamics;
  const reflects = assetCount(process.market) > 1 && factors > 1 && leadingFactors === undefined;
  const values = reflects ? await reflectionValues(process, grid.dates.at(-1)!, options) : {};
  const layouts = new Map<NoiseUse, Layout>();
  for (const [use, count] of drawSizes(process)) {
    const shares = drawShares(drawTimes(process, grid, use));
    const layers = layersOf(use, use === 'steps' ? (leadingFactors ?? count) : count);
    for (const layer of layers) Object.assign(values, bridgeValues(layer, shares));
    const { offset, width, mostKnots } = layers.at(-1)!;
    const complete = offset + width === count && shares.length <= mostKnots;
    layouts.set(use, { layers, complete, reflects: reflects && use === 'steps' });
  }
  const dimensions = dimensionTables(
    [...layouts.values()].flatMap(({ layers }) => layers),
    values,
  );
  return {
    key: [...layouts.values()].map(({ complete }) => complete).join(),
    source: (count, use) => bridgedNoise(count, use, layouts.get(use)!),
    values: { ...values, ...dimensions },
    rowValues: async ({ firstRow, firstPoint, points }) => ({
      ...(await sobolParameters(Object.values(dimensions).flat().length, firstPoint + points)),
      'noise.firstRow': firstRow,
      'noise.firstPoint': firstPoint,
      'noise.lastPoint': points - 1,
      'noise.perScrambling': 64 / points,
    }),
  };
}
