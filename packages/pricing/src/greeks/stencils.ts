// Chooses the bumps. A central difference over a share a of the distribution's width is biased by about a² / 6
// of itself, and where the payoff jumps its variance is of order 1 / (a paths), or 1 / (a³ paths) for gamma.
// The shares below keep that bias near a tenth of the standard error if the distribution is normal.
import type { RunOptions } from '@kolmo/kernel';
import { mean } from '@kolmo/math';
import { observedDates, type TimeGrid } from '@kolmo/sde/engine';
import type { Plan } from '../monte-carlo/plan.js';
import { finalStates, type Stencil } from './differences.js';
import { displacementFrom } from './displacement.js';
import type { Input } from './inputs.js';

const firstOrderShare = (paths: number): number => Math.min(0.8 * paths ** (-1 / 5), 0.2);
const jumpGammaShare = (paths: number): number => Math.min(1.2 * paths ** (-1 / 7), 0.4);

/** The relative bump of the spot that measures its effect, and the least one that rounding allows. */
const SMALL_BUMP = 1e-4;
const PROBE_PATHS = { fewest: 256, most: 2048 };

const firstFixing = ({ grid }: Plan): number => observedDates(grid).find((date) => date > 0) ?? 0;

/** The difference that the valid neighbours allow: central, or else one-sided and of second order. */
export function firstDerivative<Case>(
  base: Case,
  at: (shift: number) => Case | undefined,
  h: number,
): { plan: Case; weight: number }[] | undefined {
  const [up, down] = [at(h), at(-h)];
  const central = up && down;
  const step = up ? h : -h;
  const plans = central ? [up, down] : [base, up ?? down, at(2 * step)];
  const weights = central ? [0.5, -0.5] : [-1.5, 2, -0.5];
  return plans.includes(undefined)
    ? undefined
    : plans.map((plan, k) => ({ plan: plan!, weight: weights[k] / step }));
}

export class Stencils {
  readonly #plan: Plan;
  readonly #paths: number;
  readonly #options: RunOptions;
  #rulers: ReturnType<typeof displacementFrom>[] | undefined;

  constructor(plan: Plan, paths: number, options: RunOptions) {
    this.#plan = plan;
    this.#paths = paths;
    this.#options = options;
  }

  /** None if the element cannot move either way, as in a singular correlation matrix. */
  async first(input: Input, element: number): Promise<Stencil | undefined> {
    const at = this.#mover(input, element);
    const share = firstOrderShare(this.#paths);
    if (input.kind === 'spot') {
      const side = this.#plan.contract.smoothSide?.(mean(input.values)) ?? 0;
      const allowed = (shift: number): Plan | undefined => (shift * side < 0 ? undefined : at(shift));
      return firstDerivative(this.#plan, allowed, await this.#spotBump(input, element, share));
    }

    const size = input.kind === 'parameter' ? Math.abs(input.values[element]) || 0.1 : 1;
    const room = input.kind === 'correlation' ? Math.max(1 - Math.abs(input.values[element]), 0.05) : 1;
    const widest = 0.5 * share * size * room;
    const probe = at(widest) ?? at(-widest);
    const effect = probe ? await this.#effect(probe, this.#plan.process.dynamics.asset) : 0;
    const h = widest * Math.max(Math.min(share / effect, 1), 1e-3);
    return firstDerivative(this.#plan, at, h) ?? firstDerivative(this.#plan, at, h / 10);
  }

  async gamma(spot: Input, element: number, jumps: boolean): Promise<Stencil> {
    const h = await this.#spotBump(spot, element, (jumps ? jumpGammaShare : firstOrderShare)(this.#paths));
    const at = this.#mover(spot, element);
    const side = this.#plan.contract.smoothSide?.(mean(spot.values));
    if (side)
      return [2, -5, 4, -1].map((weight, k) => ({
        plan: k ? at(k * side * h)! : this.#plan,
        weight: weight / h ** 2,
      }));
    return [
      { plan: at(h)!, weight: 1 / h ** 2 },
      { plan: this.#plan, weight: -2 / h ** 2 },
      { plan: at(-h)!, weight: 1 / h ** 2 },
    ];
  }

  /** Moves the dates and keeps the number of steps between them. None at expiry. */
  async theta(spot: Input): Promise<Stencil | undefined> {
    const plan = this.#plan;
    const { expiry, fixings } = plan.contract;
    if (expiry === 0) return undefined;
    const { dates, exDates } = plan.grid;
    // The steps up to this date take up the change. An ex-date may be so near that time can only be added.
    const nearest = dates.find((date, i) => (fixings === 'continuous' ? exDates?.[i] : date > 0)) ?? expiry;
    const older = (elapsed: number): Plan | undefined => {
      if (elapsed > nearest / 2) return undefined;
      const move = (date: number): number => date - elapsed * Math.min(date / nearest, 1);
      const moved = (grid: TimeGrid): TimeGrid => ({ ...grid, dates: grid.dates.map(move) });
      return { ...plan, grid: moved(plan.grid), coarse: plan.coarse && moved(plan.coarse) };
    };
    const share = 0.5 * firstOrderShare(this.#paths);
    const first = fixings === 'continuous' ? expiry : firstFixing(plan);
    // Time counts as the square of distance.
    const width = await this.#spotWidth(spot, 0);
    const smoothTime = expiry * (this.#smoothDistance(spot.values[0], width) / width) ** 2;
    const step = Math.min(share * Math.max(smoothTime, first), first / 2);
    // A forward rate may jump at a curve's node, so a date that is on one only draws nearer.
    const { rate, dividendYield = 0 } = plan.process.market;
    const nodes = new Set(
      [rate, dividendYield].flat().flatMap((curve) => (typeof curve === 'number' ? [] : curve.times)),
    );
    if (!dates.some((date) => date > 0 && nodes.has(date))) return firstDerivative(plan, older, step);
    return firstDerivative(
      plan,
      (elapsed) => (elapsed > 0 ? older(elapsed) : undefined),
      Math.min(step, first / 4),
    );
  }

  #mover(input: Input, element: number): (shift: number) => Plan | undefined {
    return (shift) => {
      const process = input.moved(element, shift);
      // A scheme may change its draws with a parameter, and its paths would no longer share their noise.
      const sharesNoise = process?.dynamics.factors === this.#plan.process.dynamics.factors;
      return sharesNoise ? { ...this.#plan, process: process! } : undefined;
    };
  }

  /** How far a change moves the final states, or the one named, as a share of the width of their distribution. */
  async #effect(moved: Plan, only?: string): Promise<number> {
    const paths = Math.min(Math.max(this.#paths, PROBE_PATHS.fewest), PROBE_PATHS.most);
    this.#rulers ??= (await finalStates(this.#plan, paths, this.#options)).map(({ values }) =>
      displacementFrom(values),
    );
    const rulers = this.#rulers;
    const shares = (await finalStates(moved, paths, this.#options)).flatMap(({ name, values }, k) =>
      (only ?? name) === name ? (rulers[k]?.(values) ?? []) : [],
    );
    return shares.length > 0 ? Math.max(...shares) : Infinity;
  }

  /** The change of a spot that moves the final states by the width of their distribution. */
  async #spotWidth(spot: Input, element: number): Promise<number> {
    const value = spot.values[element];
    const effect = await this.#effect(this.#mover(spot, element)(SMALL_BUMP * value)!);
    return value * Math.max(Math.min(SMALL_BUMP / effect, 1), SMALL_BUMP);
  }

  /** Shrinks a distance that suits an option on the final price to one that suits the product. */
  #smoothDistance(spot: number, distance: number): number {
    const { contract } = this.#plan;
    const distanceFor = (time: number): number => distance * Math.sqrt(time / contract.expiry || 0);
    return contract.smoothWithin?.(distanceFor, spot) ?? distanceFor(firstFixing(this.#plan));
  }

  async #spotBump(spot: Input, element: number, share: number): Promise<number> {
    const distance = share * (await this.#spotWidth(spot, element));
    return Math.max(this.#smoothDistance(mean(spot.values), distance), SMALL_BUMP * spot.values[element]);
  }
}
