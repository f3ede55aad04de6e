import { InputError } from '@kolmo/kernel/errors';
import { sobolPoints } from '@kolmo/math';
import { checkSettings, oneOf, wholeNumber } from '@kolmo/kernel/settings';
import { seededIntegers, shuffled } from '@kolmo/math/seeded';
import { heldOutSettings, MOST_POINTS, primes, scrambledRadicalInverse, tensorDesign } from './designs.js';
import { axesOf, byName, type Axis, type Columns, type Domain, type Points } from './domain.js';
import { mapColumns } from './labels.js';
import { PointReader } from './point-reader.js';

const TYPES = ['sobol', 'halton', 'latin-hypercube', 'grid'] as const;

export interface Design {
  /** Default `sobol`. */
  readonly type?: (typeof TYPES)[number] | 'paths';
  /** For `paths`: where simulated paths are, as a column for each input. Giving them implies the type. */
  readonly states?: Points;
  /** Distinct points. A grid is the largest with at most this many. */
  readonly count: number;
  /** `edges` crowds each input towards its ends, as Chebyshev nodes are. Default `even`. */
  readonly density?: 'even' | 'edges';
  /** How many times each point appears, in consecutive rows. Default 1. */
  readonly replicates?: number;
  /** Default 1. */
  readonly seed?: number;
}

type UnitDesign = (
  count: number,
  dimension: number,
  seed: number,
) => Float64Array[] | Promise<Float64Array[]>;

const UNIT_DESIGNS: Record<(typeof TYPES)[number], UnitDesign> = {
  async sobol(count, dimension, seed) {
    const points = await sobolPoints({ count, dimension, seed });
    return Array.from({ length: dimension }, (_, i) =>
      new Float64Array(count).map((__, row) => points[row * dimension + i]),
    );
  },
  halton(count, dimension, seed) {
    // Held-out points are Halton points too, and must not be these.
    const draw = seededIntegers(seed + 2 ** 40);
    return primes(dimension).map((base) => {
      const coordinate = scrambledRadicalInverse(base, draw);
      return new Float64Array(count).map((_, row) => coordinate(row));
    });
  },
  'latin-hypercube'(count, dimension, seed) {
    const draw = seededIntegers(seed);
    return Array.from({ length: dimension }, () =>
      Float64Array.from(shuffled(count, draw), (cell) => (cell + (draw(2 ** 24) + 0.5) / 2 ** 24) / count),
    );
  },
  grid(count, dimension) {
    const side = Math.floor(count ** (1 / dimension) + 1e-9);
    if (side < 2) {
      throw new InputError(
        `A grid on ${dimension} inputs needs at least ${2 ** dimension} points, got ${count}.`,
        {
          field: 'count',
        },
      );
    }
    const nodes = new Float64Array(side).map((_, i) => i / (side - 1));
    return Object.values(tensorDesign(Object.fromEntries(primes(dimension).map((key) => [key, nodes]))));
  },
};

/** Points spread over a domain, as a column for each input. */
export async function designPoints<Name extends string>(
  domain: Domain<Name>,
  design: Design,
): Promise<Columns<Name>> {
  checkSettings('design', design, ['type', 'states', 'count', 'density', 'replicates', 'seed']);
  const axes = axesOf(domain);
  const type = oneOf('design.type', design.type ?? (design.states ? 'paths' : 'sobol'), [...TYPES, 'paths']);
  const density = oneOf('design.density', design.density ?? 'even', ['even', 'edges']);
  const count = wholeNumber('design.count', design.count, 1, MOST_POINTS);
  const replicates = wholeNumber(
    'design.replicates',
    design.replicates ?? 1,
    1,
    Math.floor(MOST_POINTS / count),
  );
  const { seed } = heldOutSettings({ seed: design.seed });
  if ((type === 'paths') !== (design.states !== undefined)) {
    throw new InputError('A design of the type paths needs states, and no other type takes them.', {
      field: 'design.states',
    });
  }
  if (type === 'paths')
    return replicated(drawStates(axes, design.states!, count, seed) as Columns<Name>, replicates);
  const unit = await UNIT_DESIGNS[type](count, axes.length, seed);
  const points = byName(Object.keys(domain) as Name[], (i) => {
    const { min, max } = axes[i];
    return unit[i].map((even) => {
      const u = density === 'even' ? even : Math.sin((Math.PI / 2) * even) ** 2;
      return u === 1 ? max : min + (max - min) * u;
    });
  });
  return replicated(points, replicates);
}

export const replicated = <Name extends string>(points: Columns<Name>, times: number): Columns<Name> =>
  mapColumns(points, (column) =>
    new Float64Array(column.length * times).map((_, row) => column[Math.floor(row / times)]),
  ) as Columns<Name>;

/** Up to `count` of the states inside the domain, without replacement. */
function drawStates(axes: readonly Axis[], states: Points, count: number, seed: number): Columns {
  const reader = new PointReader(axes);
  const rows = reader.rows(states);
  const columns = axes.map((): number[] => []);
  for (const row of shuffled(rows.count, seededIntegers(seed))) {
    if (columns[0].length === count) break;
    const refusal = rows.read(row);
    if (refusal?.cause === 'invalid')
      throw new InputError(`design.states[${row}]: ${refusal.reason}`, { field: 'design.states' });
    if (!refusal) columns.forEach((column, i) => column.push(reader.x[i]));
  }
  if (columns[0].length > 0) return byName(reader.names, (i) => Float64Array.from(columns[i]));
  throw new InputError('None of design.states is inside the domain.', { field: 'design.states' });
}
