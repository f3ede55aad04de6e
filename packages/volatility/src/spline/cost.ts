// What the default fit minimises: a robust sum of the misses in volatility, plus the penalties on roughness.
import { deviationsAt } from '../black.js';
import { bracket, type Smile } from '../method.js';
import { Curvature } from './curvature.js';
import { ForwardEquation } from './forward-equation.js';
import { type Layout, place, type Placement, variancesAt } from './local-spline.js';
import type { Mesh } from './mesh.js';
import { ceilingsOf, penaltiesOf, type Penalty } from './prior.js';
import { Sensitivities } from './sensitivities.js';

export interface Grid {
  readonly layout: Layout;
  readonly mesh: Mesh;
  readonly times: readonly number[];
}

export interface Trial {
  readonly coefficients: Float64Array;
  readonly equation: ForwardEquation;
  /** By smile, in widths. */
  readonly residuals: readonly (readonly number[])[];
}

/** Both in widths. Beyond `outlier` a residual pulls no harder, so that a stale quote cannot bend the surface. */
export interface Scales {
  readonly noise: number;
  readonly outlier: number;
}

const stretchOf = (residual: number, { outlier }: Scales): number => Math.sqrt(1 + (residual / outlier) ** 2);

function sizeOf({ places, factors, allowance }: Penalty, coefficients: Float64Array): number {
  let size = 0;
  for (let m = 0; m < places.length; m++) size += factors[m] * coefficients[places[m]];
  return allowance === undefined ? size : Math.max(size - allowance, 0);
}

export class Cost {
  private readonly placements: readonly Placement[];
  /** Of all the quotes. */
  private readonly strikes: Float64Array;
  private readonly sensitivities: Sensitivities;
  private readonly penalties: readonly Penalty[];

  constructor(
    private readonly smiles: readonly Smile[],
    private readonly grid: Grid,
    smoothing: number,
  ) {
    const { layout, mesh, times } = grid;
    this.placements = Array.from(layout.times, (_, slice) => place(layout, slice, mesh.nodes));
    this.strikes = Float64Array.from(smiles.flatMap(({ points }) => points.map(({ x }) => x)));
    this.sensitivities = new Sensitivities(layout, mesh, this.placements, times, smiles);
    this.penalties = [...penaltiesOf(layout, smoothing), ...ceilingsOf(layout, smiles)];
  }

  attempt(coefficients: Float64Array): Trial {
    const { layout, mesh, times } = this.grid;
    const variances = this.placements.map((placement) => variancesAt(placement, coefficients));
    const equation = new ForwardEquation(mesh, times, layout.times, variances);
    const prices = new Float64Array(this.strikes.length);
    let at = 0;
    this.smiles.forEach(({ points }, smile) => {
      const values = equation.valuesAt(this.sensitivities.probes[smile].step);
      for (const { x } of points) prices[at++] = mesh.value(values, x);
    });
    const deviations = deviationsAt(this.strikes, prices);
    at = 0;
    const residuals = this.smiles.map(({ points, time }) =>
      points.map(({ volatility, width }) => ((deviations[at++] || 0) / Math.sqrt(time) - volatility) / width),
    );
    return { coefficients, equation, residuals };
  }

  /** Half the sum of squares, for small residuals. */
  value({ coefficients, residuals }: Trial, scales: Scales): number {
    const weight = (scales.outlier / scales.noise) ** 2;
    let value = 0;
    for (const smile of residuals)
      for (const residual of smile) value += weight * (stretchOf(residual, scales) - 1);
    for (const penalty of this.penalties) value += sizeOf(penalty, coefficients) ** 2 / 2;
    return value;
  }

  /** The Gauss-Newton matrix at a trial, ready for `moves`. */
  curvature(trial: Trial, scales: Scales, damping: number): Curvature {
    const active = this.penalties.filter(
      (penalty) => penalty.allowance === undefined || sizeOf(penalty, trial.coefficients) > 0,
    );
    const weights = this.smiles.map((_, smile) => this.gathered(trial, smile, scales, () => 1));
    return new Curvature(
      this.sensitivities.of(trial.equation),
      this.grid.layout.size,
      active,
      weights,
      damping,
    );
  }

  /** The gradient over the curvature, which may be that of an earlier trial. */
  moves(trial: Trial, curvature: Curvature, scales: Scales): Float64Array {
    const gradient = new Float64Array(trial.coefficients.length);
    for (const penalty of this.penalties) {
      const size = sizeOf(penalty, trial.coefficients);
      penalty.places.forEach((at, m) => (gradient[at] += penalty.factors[m] * size));
    }
    const pulls = this.smiles.map((_, smile) => this.gathered(trial, smile, scales, (miss) => miss));
    return curvature.solve(gradient, pulls);
  }

  /** Shares each quote's weight, times a function of its miss in volatility, between the probes either side of it. */
  private gathered(
    { residuals }: Trial,
    smile: number,
    scales: Scales,
    times: (miss: number) => number,
  ): Float64Array {
    const { strikes } = this.sensitivities.probes[smile];
    const totals = new Float64Array(strikes.length);
    this.smiles[smile].points.forEach(({ x, width }, at) => {
      const residual = residuals[smile][at];
      const amount = times(residual * width) / (stretchOf(residual, scales) * (scales.noise * width) ** 2);
      const [low, high, share] = bracket(strikes, x);
      totals[low] += (1 - share) * amount;
      totals[high] += share * amount;
    });
    return totals;
  }
}
