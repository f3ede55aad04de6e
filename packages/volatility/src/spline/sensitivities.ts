// How implied volatilities move with the spline's coefficients. These only steer the search, so the tangent of the
// forward equation is taken on a third of the nodes and a few of the steps, with variances that reproduce the fine solution.
import { deviationAt, vegaAt } from '../black.js';
import { bracket, type Smile } from '../method.js';
import type { ForwardEquation } from './forward-equation.js';
import { coordinateOf, type Layout, type Placement } from './local-spline.js';
import type { Mesh } from './mesh.js';

const STRIDE = 3;
/** The longest coarse step, as a factor on the time. */
const GROWTH = 1.1;
/** Between the probes of a smile, in the spline's coordinate. */
const PROBE_SPACING = 0.16;

export interface Probes {
  /** The step at which the smile expires. */
  readonly step: number;
  /** Positions among the coarse nodes, and their strikes. */
  readonly places: readonly number[];
  readonly strikes: readonly number[];
}

/** A row for each probe, and a column for each coefficient that has acted by then. */
export interface Rows {
  readonly columns: number;
  readonly values: Float64Array;
}

export class Sensitivities {
  /** For each smile, the strikes between which the sensitivities of its quotes are interpolated. */
  readonly probes: readonly Probes[];
  private readonly nodes: number[] = [];
  private readonly steps: number[] = [0];
  private readonly tangents: Float64Array;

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
    for (let j = mesh.first + 1; j < mesh.last; j++) {
      if ((j - mesh.centre) % STRIDE === 0 && mesh.nodes[j] > low && mesh.nodes[j] < high) this.nodes.push(j);
    }
    const stops = new Set([...layout.times, ...smiles.map(({ time }) => time)]);
    const onset = smiles[0].time / 10;
    for (let n = 1; n < times.length; n++) {
      const isFar = times[n] + onset > GROWTH * (times[this.steps.at(-1)!] + onset);
      if (isFar || stops.has(times[n])) this.steps.push(n);
    }
    this.probes = smiles.map((smile) => ({ step: times.indexOf(smile.time), ...this.probesOf(smile) }));
    this.tangents = new Float64Array(this.nodes.length * layout.size * layout.times.length);
  }

  private probesOf({ points, level, time }: Smile): Omit<Probes, 'step'> {
    const strikes = this.nodes.slice(1, -1).map((j) => this.mesh.nodes[j]);
    const coordinate = (at: number): number => coordinateOf(strikes[at], level * Math.sqrt(time));
    const [[from], [, to]] = [bracket(strikes, points[0].x), bracket(strikes, points.at(-1)!.x)];
    const chosen = [from];
    for (let at = from + 1; at <= to; at++) {
      if (at === to || coordinate(at) - coordinate(chosen.at(-1)!) >= PROBE_SPACING) chosen.push(at);
    }
    return { places: chosen.map((at) => at + 1), strikes: chosen.map((at) => strikes[at]) };
  }

  of(equation: ForwardEquation): Rows[] {
    const { layout, steps, probes } = this;
    const { times } = equation;
    const found: Rows[] = [];
    this.tangents.fill(0);
    for (let n = 1; n < steps.length; n++) {
      const [previous, step, next] = [steps[n - 1], steps[n], steps[Math.min(n + 1, steps.length - 1)]];
      const columns = layout.size * (bracket(layout.times, times[step])[1] + 1);
      this.diffuse(equation.valuesAt(previous), equation.valuesAt(step), columns);
      // The trapezoid rule, but for the singular start.
      this.addSources(equation, step, (times[step] - times[previous]) * (n === 1 ? 1.5 : 0.5));
      if (probes[found.length]?.step === step)
        found.push(this.observe(equation, probes[found.length], columns));
      this.addSources(equation, step, (times[next] - times[step]) / 2);
    }
    return found;
  }

  private get width(): number {
    return this.layout.size * this.layout.times.length;
  }

  private diffuse(before: Float64Array, after: Float64Array, columns: number): void {
    const { nodes, tangents, width, mesh } = this;
    const ratios = new Float64Array(nodes.length);
    for (let at = 1; at < nodes.length - 1; at++) {
      const j = nodes[at];
      const below = 1 / (mesh.nodes[j] - mesh.nodes[j - STRIDE]);
      const above = 1 / (mesh.nodes[j + STRIDE] - mesh.nodes[j]);
      const kink = j === mesh.centre ? 1 : 0;
      const mass = kink + (after[j + STRIDE] - after[j]) * above - (after[j] - after[j - STRIDE]) * below;
      const rate = mass > 1e-200 ? Math.max(after[j] - before[j], 0) / mass : 0;
      const inverse = 1 / (1 + rate * (above + below * (1 - ratios[at - 1])));
      ratios[at] = rate * above * inverse;
      combine(tangents, at * width, (at - 1) * width, columns, inverse, rate * below * inverse);
    }
    for (let at = nodes.length - 3; at > 0; at--)
      combine(tangents, at * width, (at + 1) * width, columns, 1, ratios[at]);
  }

  private addSources(equation: ForwardEquation, step: number, span: number): void {
    const { nodes, tangents, width } = this;
    const strikes = this.mesh.nodes;
    const masses = equation.massesAt(step);
    const [early, late, share] = bracket(this.layout.times, equation.times[step]);
    for (const slice of new Set([early, late])) {
      const part = span * (slice === early ? 1 - share : share);
      const { starts, weights } = this.placements[slice];
      const variances = equation.variances[slice];
      for (let at = 1; at < nodes.length - 1; at++) {
        const j = nodes[at];
        const source =
          (2 * part * variances[j] * strikes[j] ** 2 * masses[j]) / (strikes[j + 1] - strikes[j - 1]);
        for (let m = 0; m < 4; m++) tangents[at * width + starts[j] + m] += source * weights[4 * j + m];
      }
    }
  }

  private observe(equation: ForwardEquation, { step, places, strikes }: Probes, columns: number): Rows {
    const values = new Float64Array(places.length * columns);
    places.forEach((at, row) => {
      const deviation = deviationAt(strikes[row], equation.valuesAt(step)[this.nodes[at]]);
      const vega = vegaAt(strikes[row], deviation) * Math.sqrt(equation.times[step]);
      if (!(vega > 1e-200)) return;
      const start = at * this.width;
      for (let c = 0; c < columns; c++) values[row * columns + c] = this.tangents[start + c] / vega;
    });
    return { columns, values };
  }
}

function combine(
  data: Float64Array,
  to: number,
  from: number,
  count: number,
  own: number,
  other: number,
): void {
  for (let c = 0; c < count; c++) data[to + c] = own * data[to + c] + other * data[from + c];
}
