// How implied volatilities move with the spline's coefficients. These only steer the search, so the tangent of the
// forward equation is taken on a third of the nodes and a few of the steps, with variances that reproduce the fine solution.
import { deviationAt, vegaAt } from '../black.js';
import { bracket, type Smile } from '../method.js';
import type { ForwardEquation } from './forward-equation.js';
import { coordinateOf, type Layout, type Placement } from './local-spline.js';
import type { Mesh } from './mesh.js';
import type { Penalty } from './prior.js';
import type { TangentStep } from './tangent-step.js';

const STRIDE = 3;
/** The longest coarse step, as a factor on the time. */
const GROWTH = 1.1;
/** Between the probes of a smile, in the spline's coordinate. */
const PROBE_SPACING = 0.16;
/** A probe with less steers nothing. One over its square must stay finite. */
const LEAST_VEGA = 1e-100;
/** Smaller ones are dropped, since their products would be subnormal, and slow. */
const LEAST_SOURCE = 1e-120;

export interface Probes {
  /** The step at which the smile expires. */
  readonly step: number;
  /** Positions among the coarse nodes, and their strikes. */
  readonly places: readonly number[];
  readonly strikes: readonly number[];
}

export class Sensitivities {
  /** For each smile, the strikes between which the sensitivities of its quotes are interpolated. */
  readonly probes: readonly Probes[];
  /** The tangent is 0 at a further node each side. */
  private readonly nodes: readonly number[];
  private readonly steps: number[] = [0];

  constructor(
    private readonly layout: Layout,
    private readonly mesh: Mesh,
    private readonly placements: readonly Placement[],
    times: readonly number[],
    smiles: readonly Smile[],
  ) {
    const margin = 4 * layout.scales.at(-1)!;
    const low = Math.min(1, ...smiles.map(({ points }) => points[0].x)) ** 1.5 * Math.exp(-margin);
    const high = Math.max(1, ...smiles.map(({ points }) => points.at(-1)!.x)) ** 1.5 * Math.exp(margin);
    const nodes: number[] = [];
    for (let j = mesh.first + 1; j < mesh.last; j++) {
      if ((j - mesh.centre) % STRIDE === 0 && mesh.nodes[j] > low && mesh.nodes[j] < high) nodes.push(j);
    }
    this.nodes = nodes.slice(1, -1);
    const stops = new Set([...layout.times, ...smiles.map(({ time }) => time)]);
    const onset = smiles[0].time / 10;
    for (let n = 1; n < times.length; n++) {
      const isFar = times[n] + onset > GROWTH * (times[this.steps.at(-1)!] + onset);
      if (isFar || stops.has(times[n])) this.steps.push(n);
    }
    this.probes = smiles.map((smile) => ({ step: times.indexOf(smile.time), ...this.probesOf(smile) }));
  }

  private probesOf({ points, level, time }: Smile): Omit<Probes, 'step'> {
    const strikes = this.nodes.map((j) => this.mesh.nodes[j]);
    const coordinate = (at: number): number => coordinateOf(strikes[at], level * Math.sqrt(time));
    const [[from], [, to]] = [bracket(strikes, points[0].x), bracket(strikes, points.at(-1)!.x)];
    const chosen = [from];
    for (let at = from + 1; at <= to; at++) {
      if (at === to || coordinate(at) - coordinate(chosen.at(-1)!) >= PROBE_SPACING) chosen.push(at);
    }
    return { places: chosen, strikes: chosen.map((at) => strikes[at]) };
  }

  of(equation: ForwardEquation): TangentStep[] {
    const { layout, steps, probes } = this;
    const { times } = equation;
    let smile = 0;
    return steps.slice(1).map((step, n) => {
      const [previous, next] = [steps[n], steps[n + 2] ?? step];
      // The trapezoid rule, but for the singular start.
      const ahead = (times[next] - times[step]) / 2;
      const span = (times[step] - times[previous]) * (n === 0 ? 1.5 : 0.5) + ahead;
      const [early, late, share] = bracket(layout.times, times[step]);
      const sources = [this.sourceOf(equation, step, early, span * (1 - share))];
      if (late > early) sources.push(this.sourceOf(equation, step, late, span * share));
      const expiry =
        probes[smile]?.step === step
          ? { smile, rows: this.observe(equation, probes[smile++], sources, ahead / span) }
          : undefined;
      const diffusion = this.diffusion(equation.valuesAt(previous), equation.valuesAt(step));
      return { slice: late, diffusion, sources, expiry };
    });
  }

  private diffusion(before: Float64Array, after: Float64Array): TangentStep['diffusion'] {
    const { nodes, mesh } = this;
    const [inverses, falls, ratios] = [0, 1, 2].map(() => new Float64Array(nodes.length));
    for (let at = 0, ratio = 0; at < nodes.length; at++) {
      const j = nodes[at];
      const below = 1 / (mesh.nodes[j] - mesh.nodes[j - STRIDE]);
      const above = 1 / (mesh.nodes[j + STRIDE] - mesh.nodes[j]);
      const kink = j === mesh.centre ? 1 : 0;
      const mass = kink + (after[j + STRIDE] - after[j]) * above - (after[j] - after[j - STRIDE]) * below;
      const rate = mass > 1e-200 ? Math.max(after[j] - before[j], 0) / mass : 0;
      inverses[at] = 1 / (1 + rate * (above + below * (1 - ratio)));
      falls[at] = rate * below;
      ratios[at] = ratio = rate * above * inverses[at];
    }
    return { inverses, falls, ratios };
  }

  private sourceOf(equation: ForwardEquation, step: number, slice: number, span: number): Placement {
    const { nodes } = this;
    const strikes = this.mesh.nodes;
    const [masses, variances] = [equation.massesAt(step), equation.variances[slice]];
    const placement = this.placements[slice];
    const [starts, weights] = [new Int32Array(nodes.length), new Float64Array(4 * nodes.length)];
    for (let at = 0; at < nodes.length; at++) {
      const j = nodes[at];
      const size =
        (2 * span * variances[j] * strikes[j] ** 2 * masses[j]) / (strikes[j + 1] - strikes[j - 1]);
      starts[at] = placement.starts[j];
      if (size < LEAST_SOURCE) continue;
      for (let m = 0; m < 4; m++) weights[4 * at + m] = size * placement.weights[4 * j + m];
    }
    return { starts, weights };
  }

  /** The share `ahead` of the step's sources belongs to the time after the expiry. */
  private observe(
    equation: ForwardEquation,
    { step, places, strikes }: Probes,
    sources: readonly Placement[],
    ahead: number,
  ): Penalty[] {
    return places.map((at, probe) => {
      const deviation = deviationAt(strikes[probe], equation.valuesAt(step)[this.nodes[at]]);
      const vega = vegaAt(strikes[probe], deviation) * Math.sqrt(equation.times[step]);
      if (!(vega > LEAST_VEGA)) return { places: [], factors: [] };
      const row = { places: [at - this.nodes.length], factors: [1 / vega] };
      for (const { starts, weights } of sources) {
        for (let m = 0; m < 4; m++) {
          row.places.push(starts[at] + m);
          row.factors.push((-ahead * weights[4 * at + m]) / vega);
        }
      }
      return row;
    });
  }
}
