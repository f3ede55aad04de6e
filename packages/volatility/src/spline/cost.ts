// What the default fit minimises: a robust sum of the misses in volatility, plus the penalties on roughness.
import type { Matrix } from '@kolmo/math';
import { deviationAt, vegaAt } from '../black.js';
import { bracket, type FitOptions, type Smile } from '../method.js';
import { varianceGradient } from './adjoint.js';
import { Curvature } from './curvature.js';
import { ForwardEquation } from './forward-equation.js';
import { type Layout, place, type Placement, variancesAt } from './local-spline.js';
import type { Mesh } from './mesh.js';
import { penaltiesOf, type Penalty } from './prior.js';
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

export class Cost {
  private readonly placements: readonly Placement[];
  private readonly sensitivities: Sensitivities;
  private readonly penalties: readonly Penalty[];
  private readonly strikes: readonly (readonly number[])[];

  constructor(
    private readonly smiles: readonly Smile[],
    private readonly grid: Grid,
    private readonly options: FitOptions,
  ) {
    const { layout, mesh, times } = grid;
    this.placements = Array.from(layout.times, (_, slice) => place(layout, slice, mesh.nodes));
    this.sensitivities = new Sensitivities(layout, mesh, this.placements, times, smiles);
    this.penalties = penaltiesOf(layout, options.smoothing);
    this.strikes = smiles.map(({ points }) => points.map(({ x }) => x));
  }

  attempt(coefficients: Float64Array): Trial {
    const { layout, mesh, times } = this.grid;
    const variances = this.placements.map((placement) => variancesAt(placement, coefficients));
    const equation = new ForwardEquation(mesh, times, layout.times, variances);
    const residuals = this.smiles.map(({ points, time }, at) => {
      const values = equation.valuesAt(this.sensitivities.probes[at].step);
      return points.map(({ x, volatility, width }) => ((deviationAt(x, mesh.value(values, x)) || 0) / Math.sqrt(time) - volatility) / width);
    });
    return { coefficients, equation, residuals };
  }

  /** Half the sum of squares, for small residuals. */
  evaluate({ coefficients, equation, residuals }: Trial, scales: Scales): { value: number; gradient: Float64Array } {
    const { noise, outlier } = scales;
    let value = 0;
    const holdings = this.smiles.map(({ points, time }, smile) => {
      const root = Math.sqrt(time);
      const amounts = points.map(({ x, volatility, width }, at) => {
        const residual = residuals[smile][at];
        const stretch = stretchOf(residual, scales);
        const vega = root * vegaAt(x, root * (volatility + residual * width));
        value += (outlier / noise) ** 2 * (stretch - 1);
        return vega > 1e-100 ? residual / (stretch * noise ** 2 * width * vega) : 0;
      });
      return { step: this.sensitivities.probes[smile].step, strikes: this.strikes[smile], amounts };
    });

    const gradient = new Float64Array(coefficients.length);
    varianceGradient(equation, holdings).forEach((slopes, slice) => {
      const { starts, weights } = this.placements[slice];
      const variances = equation.variances[slice];
      for (let j = 0; j < slopes.length; j++) {
        for (let m = 0; m < 4; m++) gradient[starts[j] + m] += 2 * variances[j] * slopes[j] * weights[4 * j + m];
      }
    });
    for (const { places, factors } of this.penalties) {
      let size = 0;
      for (let m = 0; m < places.length; m++) size += factors[m] * coefficients[places[m]];
      for (let m = 0; m < places.length; m++) gradient[places[m]] += factors[m] * size;
      value += size ** 2 / 2;
    }
    return { value, gradient };
  }

  /** The Cholesky factor of an approximate Hessian, in which each quote's weight goes to the probes either side of it. */
  curvature({ coefficients, equation, residuals }: Trial, scales: Scales, damping: number): Matrix {
    const curvature = new Curvature(coefficients.length, { device: this.options.device });
    for (const penalty of this.penalties) curvature.addPenalty(penalty);
    this.sensitivities.of(equation).forEach((rows, smile) => {
      const { strikes } = this.sensitivities.probes[smile];
      const weights = new Float64Array(strikes.length);
      this.smiles[smile].points.forEach(({ x, width }, at) => {
        const weight = 1 / (stretchOf(residuals[smile][at], scales) * (scales.noise * width) ** 2);
        const [low, high, share] = bracket(strikes, x);
        weights[low] += (1 - share) * weight;
        weights[high] += share * weight;
      });
      curvature.addRows(rows, weights);
    });
    return curvature.factor(damping);
  }
}
