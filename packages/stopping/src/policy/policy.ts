import { column, constant, defineKernel, eq, select, stack, toReal, type Expr } from '@kolmo/kernel';
import { columnOf, extentOf } from '@kolmo/math';
import { DEFAULT_SEED } from '@kolmo/sde/engine';
import { controlledPaths } from '../impulse/controlled-paths.js';
import { Chain, sceneOn } from '../paths/chain.js';
import { DATE, date } from '../paths/states.js';
import { lengthsOf, type Variables } from '../paths/variables.js';
import type { DecisionProblem } from '../problem.js';
import { decide, type Rule } from '../rule.js';
import type { Design } from '../settings.js';
import { type Answer, Decider, MOVED, type PolicyData } from './decider.js';

const RANGE_PATHS = 4096;
/** A policy answers this share of the paths' range beyond its ends. */
const MARGIN = 0.25;

/** A rule for a problem. */
export class Policy extends Decider {
  readonly problem: DecisionProblem;
  readonly rule: Rule;
  readonly #domain: Design['domain'];
  #data: PolicyData | undefined;

  /** `domain` is where the rule was trained, if that is not where the paths go. */
  constructor(problem: DecisionProblem, rule: Rule, domain?: Design['domain']) {
    super();
    this.problem = problem;
    this.rule = rule;
    this.#domain = domain;
  }

  /** The variables of some paths on each date in turn, for plots. The paths take the policy's impulses. */
  sample(paths: number, seed: number = DEFAULT_SEED): Generator<{ time: number; state: Variables }> {
    return controlledPaths(new Chain(this.problem), this.rule, paths, seed);
  }

  /** What it does now, if today is a decision date. */
  today(): Answer | undefined {
    const [{ time, state }] = this.sample(1);
    return time === 0 ? this.decide({ time, state, extrapolate: true }) : undefined;
  }

  /** Results are printed as JSON, and a policy has a file format of its own. */
  toJSON(): undefined {
    return undefined;
  }

  protected get data(): PolicyData {
    return (this.#data ??= this.#compiled());
  }

  #compiled(): PolicyData {
    const { problem, rule } = this;
    const { times, regimes, startRegime, isGraded, positions, isContinuous = false } = problem;
    const chain = new Chain(problem);
    const lengths = lengthsOf(chain);
    // One variable may have two names, as the asset has.
    const all = Object.entries(chain.sceneOf(chain.today(), date()).variables);
    const columns = new Map(
      all.toReversed().map(([name, value]) => [value, column(`is.${name}`, value.length || undefined)]),
    );
    const inputs = all.map(([name, value]) => [name, columns.get(value)!]);
    const scene = sceneOn(date(), Object.fromEntries(inputs));
    const { actions, worths, pick, reward, next } = decide(
      problem,
      rule,
      scene,
      regimes > 1 ? column('regime') : constant(0),
    );
    const chosen = pick([...actions.keys()]);
    const moved: Record<string, Expr> = {};
    for (const [k, { moveTo = {} }] of actions.entries()) {
      for (const name of Object.keys(moveTo).filter((each) => Object.hasOwn(lengths, each)))
        moved[MOVED + name] = select(
          eq(chosen, k),
          moveTo[name],
          moved[MOVED + name] ?? scene.variables[name],
        );
    }
    const kernel = defineKernel<string, never>({
      outputs: {
        ...moved,
        reward,
        next,
        chosen,
        worths: stack(worths),
        allowed: stack(actions.map(({ allowed = 1 }) => toReal(allowed))),
      },
    });
    const read = new Set(kernel.nodes.map(({ name }) => name));
    const variables = Object.fromEntries(Object.entries(lengths).filter(([name]) => read.has(`is.${name}`)));
    const values = Object.entries({ ...chain.values, ...rule.values })
      .filter(([name]) => read.has(name) && name !== DATE)
      .map(([name, value]) => [name, Float64Array.from(typeof value === 'number' ? [value] : value)]);
    return {
      times,
      isContinuous,
      variables,
      actions: actions.map(({ name }) => name),
      regimes,
      startRegime,
      isGraded,
      positions,
      kernel,
      values: Object.fromEntries(values),
      ranges: this.#ranges(variables),
    };
  }

  #ranges(variables: PolicyData['variables']): PolicyData['ranges'] {
    const ends = Object.fromEntries(Object.keys(variables).map((name) => [name, [] as number[]]));
    for (const { state } of this.sample(RANGE_PATHS)) {
      for (const [name, length] of Object.entries(variables)) {
        for (let element = 0; element < (length || 1); element++) {
          const [low, high] = extentOf(columnOf(state[name], length || 1, element));
          const margin = MARGIN * (high - low) + 1e-9 * Math.abs(high);
          ends[name].push(...(this.#domain?.[name] ?? [low - margin, high + margin]));
        }
      }
    }
    return Object.fromEntries(Object.entries(ends).map(([name, list]) => [name, Float64Array.from(list)]));
  }
}
