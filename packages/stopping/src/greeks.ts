// Greeks with the policy held fixed. It is nearly the best one, so what it loses under a moved input is of second
// order. Each is a difference on shared random numbers, with control variates, and its error comes from batches.
import { InputError, run } from '@kolmo/kernel';
import { columnOf, deviationOf } from '@kolmo/math';
import type { GreekChoice, Greeks } from '@kolmo/pricing';
import { collectGreeks, type Estimate, firstDerivative, freeElements } from '@kolmo/pricing/engine';
import { type Input, type Wanted, wantedGreeks } from '@kolmo/pricing/engine';
import { isShortRateModel } from '@kolmo/sde/engine';
import { sampleEstimate } from './bounds/estimate.js';
import { earningsRun, pathWork } from './bounds/lower.js';
import { Chain } from './paths/chain.js';
import { defaultSteps } from './paths/dates.js';
import type { Policy } from './policy/policy.js';
import type { LowerSettings } from './settings.js';
import { workOf, type WorkOptions } from './work.js';

export interface GreekSettings extends LowerSettings, WorkOptions {
  /** Default all. */
  readonly greeks?: GreekChoice | undefined;
}

export interface PolicyGreeks {
  readonly greeks: Greeks;
  readonly greekErrors: Greeks;
  readonly notes: readonly string[];
}

type Stencil = readonly { readonly plan: Chain; readonly weight: number }[];

const BATCHES = 64;
const USUAL_PATHS = 2 ** 17;
const FEWEST_PATHS = 2 ** 13;
const MOST_OPERATIONS = 1e11;
/** `greeks: true` leaves out a Greek with more elements than this. */
const MOST_UNASKED = 16;
const MOST_ELEMENTS = 1000;
/** The spot's is a share of its deviation on the last date, and a parameter's or the horizon's a share of itself. */
const BUMPS = { spot: 0.075, parameter: 0.05, correlation: 0.02, rate: 0.0025, horizon: 0.03 };
const ASSET_GREEKS: readonly string[] = ['delta', 'gamma', 'dividendYield', 'theta'];

/** Each spot's deviation on the last date, at most the spot itself and at least a thousandth of it. */
function spotWidths(policy: Policy, spots: readonly number[]): number[] {
  let last: Float64Array | undefined;
  for (const { state } of policy.sample(256)) last = state.S ?? Object.values(state)[0];
  return spots.map((spot, asset) => {
    const values = columnOf(last!, last!.length / 256, asset);
    const deviation = deviationOf(values) || 0;
    return Math.max(Math.min(deviation, spot), 1e-3 * spot);
  });
}

class Stencils {
  readonly base: Chain;
  readonly #policy: Policy;
  readonly #chains = new Map<string, Chain | undefined>();
  #widths: number[] | undefined;

  constructor(policy: Policy) {
    this.base = new Chain(policy.problem);
    this.#policy = policy;
  }

  of({ source, input }: Wanted, element: number): Stencil | undefined {
    if (source === 'theta') return this.#theta();
    const h = this.#bump(input, element);
    const at = (shift: number): Chain | undefined => this.#moved(input, element, shift);
    if (source !== 'gamma') return firstDerivative(this.base, at, h);
    const plans = [at(h), this.base, at(-h)];
    return plans.includes(undefined)
      ? undefined
      : plans.map((plan, k) => ({ plan: plan!, weight: [1, -2, 1][k] / h ** 2 }));
  }

  #bump({ kind, values }: Input, element: number): number {
    if (kind === 'spot') return BUMPS.spot * (this.#widths ??= spotWidths(this.#policy, values))[element];
    return BUMPS[kind] * (kind === 'parameter' ? Math.abs(values[element]) || 0.1 : 1);
  }

  /** Delta and gamma share their moved spots. */
  #moved(input: Input, element: number, shift: number): Chain | undefined {
    const key = `${input.symbol.name} ${element} ${shift}`;
    if (!this.#chains.has(key)) this.#chains.set(key, this.#chainUnder(input, element, shift));
    return this.#chains.get(key);
  }

  #chainUnder(input: Input, element: number, shift: number): Chain | undefined {
    const { problem, grid } = this.base;
    try {
      const process = input.moved(element, shift);
      if (!process) return undefined;
      // A default number of steps may depend on the parameters, and the paths would no longer share their noise.
      const steps = problem.steps ?? defaultSteps(problem.process, grid.dates[grid.dates.length - 1]);
      return new Chain({ ...(problem.under?.(process) ?? { ...problem, process }), steps });
    } catch (error) {
      if (error instanceof InputError) return undefined;
      throw error;
    }
  }

  /** All the dates draw nearer. Those of a continuous right are no terms of the product, so they shrink evenly. */
  #theta(): Stencil | undefined {
    const { problem, grid } = this.base;
    const horizon = grid.dates[grid.dates.length - 1];
    const firstFixed =
      grid.dates.find((time, k) => time > 0 && (!problem.isContinuous || grid.exDates?.[k])) ?? horizon;
    if (horizon === 0) return undefined;
    const older = (elapsed: number): Chain =>
      new Chain(problem, (time) => elapsed * Math.min(time / firstFixed, 1));
    return firstDerivative(this.base, older, Math.min(BUMPS.horizon * horizon, firstFixed / 2));
  }
}

/** The derivatives of what a policy earns, in the units and shapes of @kolmo/pricing. */
export async function policyGreeks(policy: Policy, settings: GreekSettings = {}): Promise<PolicyGreeks> {
  const { greeks: choice = true } = settings;
  const { problem, rule } = policy;
  const stencils = new Stencils(policy);
  const notes: string[] = [];
  const parts = wantedGreeks(problem.process, choice, notes).flatMap((wanted) => {
    const { path, input } = wanted;
    if (isShortRateModel(problem.process.model) && ASSET_GREEKS.includes(path[0])) return [];
    const elements = freeElements(input);
    const isAffordable = elements.length <= (choice === true ? MOST_UNASKED : MOST_ELEMENTS);
    const each = isAffordable ? elements.map((element) => stencils.of(wanted, element)) : [undefined];
    if (!each.includes(undefined)) return [{ wanted, elements, each: each as Stencil[] }];
    const remedy =
      elements.length <= MOST_ELEMENTS
        ? `Name "${path[0]}" in greeks to get it`
        : `The limit is ${MOST_ELEMENTS}`;
    const cause = isAffordable
      ? 'its input is at a limit and cannot move'
      : `it has ${elements.length} entries. ${remedy}`;
    notes.push(`${path.join('.')} is left out, because ${cause}.`);
    return [];
  });

  const chains = new Set(parts.flatMap(({ each }) => each.flat().map(({ plan }) => plan)));
  const perPath = chains.size * pathWork(stencils.base, rule, settings);
  const affordable = MOST_OPERATIONS / perPath;
  const { paths = Math.max(Math.min(USUAL_PATHS, affordable), FEWEST_PATHS) } = settings;
  const groupRows = Math.max(2 ** Math.floor(Math.log2(paths / BATCHES)), 64);
  const rows = groupRows * Math.max(Math.round(paths / groupRows), 2);
  const work = workOf(rows * perPath, settings);
  const batches = new Map<Chain, Float64Array>();
  for (const chain of chains) {
    const [kernel, call] = earningsRun(chain, rule, { ...settings, seed: work.seed, paths: rows });
    batches.set(chain, (await run(kernel, { ...call, groupRows }, work.options)).sums.value);
    work.report(batches.size / chains.size);
  }

  const scale = (problem.sense === 'min' ? -1 : 1) / groupRows;
  const estimate = (stencil: Stencil): Estimate =>
    sampleEstimate(
      new Float64Array(rows / groupRows).map((_, batch) =>
        stencil.reduce((total, { plan, weight }) => total + scale * weight * batches.get(plan)![batch], 0),
      ),
    );
  const found = new Map(
    parts.map(({ wanted, elements, each }) => [
      wanted,
      new Map(elements.map((element, k) => [element, estimate(each[k])])),
    ]),
  );
  const collect = (part: keyof Estimate): Greeks =>
    collectGreeks([...found.keys()], (wanted, element) => found.get(wanted)!.get(element)![part]);
  return { greeks: collect('value'), greekErrors: collect('standardError'), notes };
}
