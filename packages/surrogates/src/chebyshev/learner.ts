import { quote } from '@kolmo/kernel/messages';
import { InputError } from '@kolmo/kernel/errors';
import { checkSettings, positiveNumber } from '@kolmo/kernel/settings';
import { chebyshevPoints } from '@kolmo/math';
import { tensorDesign } from '../designs.js';
import { axesOf, byName, describePoint, domainOf, type Columns, type Domain } from '../domain.js';
import { rowOf, type Sample } from '../labels.js';
import { fitWith, type Learner } from '../learner.js';
import { coefficientsOf, truncationErrors } from './coefficients.js';
import { chebyshevKind } from './graph.js';
import { AxisScale, type Warp } from './scale.js';
import { defaultTolerance, perInput } from './settings.js';

export interface ChebyshevOptions {
  /** Nodes on every axis, or on each by name. Default 9. */
  readonly nodes?: number | Readonly<Record<string, number>>;
  /** `sqrt` suits maturities and variances, `log` ranges that span decades. Default `linear`. */
  readonly warps?: Readonly<Record<string, Warp>>;
  /** The estimated error below which the fit counts as converged. Default 0.1% of the labels' range. */
  readonly tolerance?: number;
}

export interface ChebyshevLearner extends Learner {
  /** The ascending nodes of each input. `design` is their product, the last input varying fastest. */
  nodes<Name extends string>(domain: Domain<Name>): Columns<Name>;
  design<Name extends string>(domain: Domain<Name>): Columns<Name>;
}

const DEFAULT_NODES = 9;
const MOST_NODES = 4097;
const MOST_GRID_POINTS = 2 ** 22;
/** How far a table's coordinate may be from its node, as a share of the range: ten or so printed digits. */
const NODE_TOLERANCE = 1e-8;

/** Interpolation on a tensor grid of Chebyshev extrema: the best choice for a smooth function of a few inputs. */
export function chebyshev(options: ChebyshevOptions = {}): ChebyshevLearner {
  const settings = checkedOptions(options);
  const nodes = <Name extends string>(domain: Domain<Name>): Columns<Name> =>
    gridOf(domain, settings).nodes as Columns<Name>;
  return {
    kind: chebyshevKind,
    nodes,
    design: (domain) => tensorDesign(nodes(domain)),
    fit: (data, fitOptions = {}) =>
      fitWith(chebyshevKind, data, fitOptions, async (training) => {
        if ('design' in data && data.design)
          throw new InputError('chebyshev has its own design. Set its nodes instead.', { field: 'design' });
        const grid = gridOf(domainOf(training.axes), settings);
        const sample = await training.sample(() => tensorDesign(grid.nodes));
        const values = 'inputs' in data ? inGridOrder(sample, grid.nodes) : sample.values;
        const coefficients = coefficientsOf(values, grid.shape);
        const errors = truncationErrors(coefficients, grid.shape);
        const errorEstimate = errors.reduce((sum, error) => sum + error);
        return {
          tensors: { coefficients: { shape: grid.shape, data: coefficients } },
          scaling: { warps: grid.warps },
          diagnostics: {
            converged: errorEstimate <= (settings.tolerance ?? defaultTolerance(values)),
            samples: values.length,
            errorEstimate,
            errorByInput: byName(Object.keys(grid.nodes), (i) => errors[i]),
          },
        };
      }),
  };
}

function checkedOptions(options: ChebyshevOptions): ChebyshevOptions {
  checkSettings('chebyshev', options, ['nodes', 'warps', 'tolerance']);
  if (options.tolerance !== undefined) positiveNumber('tolerance', options.tolerance);
  return structuredClone(options);
}

function gridOf(
  domain: Domain,
  options: ChebyshevOptions,
): { nodes: Columns; shape: number[]; warps: Warp[] } {
  const axes = axesOf(domain);
  const names = Object.keys(domain);
  const { nodes: counts } = options;
  const shape =
    typeof counts === 'number' ? names.map(() => counts) : perInput(names, 'nodes', counts, DEFAULT_NODES);
  const warps = perInput<Warp>(names, 'warps', options.warps, 'linear');

  shape.forEach((count, i) => {
    if (Number.isInteger(count) && count >= 2 && count <= MOST_NODES) return;
    const field = `nodes.${names[i]}`;
    throw new InputError(`${field} must be a whole number from 2 to ${MOST_NODES}, got ${quote(count)}.`, {
      field,
    });
  });
  if (shape.reduce((size, count) => size * count) > MOST_GRID_POINTS) {
    throw new InputError(
      `A grid of ${shape.join(' x ')} nodes exceeds the limit of ${MOST_GRID_POINTS} points. Use fewer nodes or inputs.`,
      { field: 'nodes' },
    );
  }
  const nodes = byName(names, (i) => {
    const scale = new AxisScale(axes[i], warps[i]);
    return chebyshevPoints(shape[i]).map((u) => scale.fromUnit(u));
  });
  return { nodes, shape, warps };
}

/** The labels of a table that holds each grid point once, in any order. */
function inGridOrder({ inputs, values }: Sample, nodes: Columns): Float64Array {
  const axes = Object.entries(nodes);
  const size = axes.reduce((total, [, axis]) => total * axis.length, 1);
  const refuse = (fault: string): never => {
    throw new InputError(`${fault} Chebyshev interpolation needs one label for each row of design(domain).`, {
      field: 'inputs',
    });
  };
  if (values.length !== size) refuse(`The table has ${values.length} rows and the grid has ${size}.`);
  const ordered = new Float64Array(size).fill(NaN);
  values.forEach((value, row) => {
    let index = 0;
    for (const [name, axis] of axes) {
      const x = inputs[name][row];
      const node = nearest(axis, x);
      if (Math.abs(axis[node] - x) > NODE_TOLERANCE * (axis[axis.length - 1] - axis[0])) {
        refuse(`inputs[${row}]: ${name} ${x} is not a node; the nearest is ${axis[node]}.`);
      }
      index = index * axis.length + node;
    }
    if (!Number.isNaN(ordered[index])) refuse(`inputs[${row}] repeats ${describePoint(rowOf(inputs, row))}.`);
    ordered[index] = value;
  });
  return ordered;
}

function nearest(ascending: Float64Array, x: number): number {
  let low = 0;
  let high = ascending.length - 1;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (x - ascending[middle] < ascending[middle + 1] - x) high = middle;
    else low = middle + 1;
  }
  return low;
}
