// Warps lower a train's degrees, and the order of its inputs its ranks. Both are chosen after a rough first fit.
import { AxisScale, type Warp } from '../chebyshev/scale.js';
import type { Axis } from '../domain.js';
import { linesAlong, type Sampler } from './lines.js';
import type { Settings } from './options.js';
import { bestOrder } from './order.js';
import type { Core, Link } from './train.js';
import { bestWarp } from './warps.js';

export interface Layout {
  /** In the domain's order. */
  readonly scales: readonly AxisScale[];
  /** The input at each place in the train. */
  readonly order: readonly number[];
}

export const linked = ({ scales, order }: Layout, cores: readonly Core[]): Link[] =>
  cores.map((core, place) => ({ input: order[place], scale: scales[order[place]], core }));

/** What the settings say, and no change where they say nothing. */
export const firstLayout = (axes: readonly Axis[], { warps, order }: Settings): Layout => ({
  scales: axes.map((axis, input) => new AxisScale(axis, warps[input] ?? 'linear')),
  order: order ?? [...axes.keys()],
});

export interface Pilot {
  readonly links: readonly Link[];
  readonly rmse: number;
  /** Points spread over the domain, as columns. */
  readonly typical: readonly Float64Array[];
  /** A few points to draw lines through, the function on them, and the error that matters there. */
  readonly through: readonly Float64Array[];
  readonly sample: Sampler;
  readonly resolution: number;
}

/** Nothing if the first layout is as good as any. */
export async function betterLayout(
  axes: readonly Axis[],
  settings: Settings,
  pilot: Pilot,
  pause: () => Promise<void>,
): Promise<Layout | undefined> {
  const { through, sample, resolution } = pilot;
  const first = firstLayout(axes, settings);
  const scales: AxisScale[] = [];
  for (const [input, axis] of axes.entries()) {
    const warp: Warp =
      settings.warps[input] ??
      bestWarp(axis, await linesAlong(axis, input, through, sample, resolution), resolution);
    scales.push(new AxisScale(axis, warp));
  }
  const order = settings.order ?? (await bestOrder(pilot.links, pilot.typical, pilot.rmse, pause));
  const isSame = axes.every((_, i) => scales[i].warp === first.scales[i].warp && order[i] === first.order[i]);
  return isSame ? undefined : { scales, order };
}
