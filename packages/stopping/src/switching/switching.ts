// Optimal switching: a facility earns at a rate that depends on its regime, and pays to change it.
import { and, constant, ge, max, mul, not, or, eq, select, sub, type Expr } from '@kolmo/kernel';
import { didYouMean } from '@kolmo/kernel/messages';
import { validate } from '@kolmo/market';
import type { Formula } from '@kolmo/sde';
import { formulaSchema, named } from '@kolmo/sde/engine';
import * as z from 'zod';
import type { Action, DecisionProblem, Scene } from '../problem.js';
import { checkRegimes, MOST_COUNT } from '../regimes.js';
import { controlFeatures } from './features.js';
import { type Setting, settingFields, stageOf } from './setting.js';

export interface Regime {
  /** Per year. What a period earns is paid at its start. */
  readonly profit: Formula;
  /** The cost of going to each other regime: 0 if it is left out, and `null` where that cannot be done. */
  readonly switchTo?: Readonly<Record<string, Formula | null>> | undefined;
  /** Once entered, it must be kept for this many periods. By default 1. */
  readonly minimumPeriods?: number | undefined;
  /** Paid at the horizon. */
  readonly terminal?: Formula | undefined;
}

/** The regime is chosen today and on each of `times` before the horizon. */
export interface Switching extends Setting {
  readonly type: 'switching';
  readonly regimes: Readonly<Record<string, Regime>>;
  /** The regime before today's choice. It may be left at once. */
  readonly start: string;
}

const MOST_NAMED_REGIMES = 16;

const regimeSchema = z.strictObject({
  profit: formulaSchema,
  switchTo: named(formulaSchema.nullable()).optional(),
  minimumPeriods: z.int().min(1).max(MOST_COUNT).optional(),
  terminal: formulaSchema.optional(),
});

export const switchingSchema = z
  .strictObject({
    type: z.literal('switching'),
    ...settingFields,
    regimes: named(regimeSchema),
    start: z.string(),
  })
  .superRefine(({ regimes, start }, context) => {
    const refuse = (message: string, ...path: string[]): void =>
      context.addIssue({ code: 'custom', path, message });
    const names = Object.keys(regimes);
    if (names.length < 2 || names.length > MOST_NAMED_REGIMES) {
      refuse(`must have from 2 to ${MOST_NAMED_REGIMES} entries, got ${names.length}`, 'regimes');
    }
    const check = (name: string, choices: readonly string[], ...path: string[]): void => {
      if (choices.includes(name)) return;
      refuse(
        `must name one of ${choices.join(', ')}, got "${name}". ${didYouMean(name, choices)}`.trimEnd(),
        ...path,
      );
    };
    check(start, names, 'start');
    for (const [from, { switchTo = {} }] of Object.entries(regimes)) {
      const others = names.filter((name) => name !== from);
      for (const to of Object.keys(switchTo)) check(to, others, 'regimes', from, 'switchTo');
    }
  });

/** A named regime is a run of the recursion's regimes: `first` plus the periods for which it must still be kept. */
export function switchingProblem(given: Switching): DecisionProblem {
  const terms: Switching = validate(switchingSchema, given);
  const { shared: stage, amount, period } = stageOf(terms, { fromToday: true });
  let count = 0;
  const runs = Object.entries(terms.regimes).map(([name, regime]) => {
    const first = count;
    count += Math.min(regime.minimumPeriods ?? 1, stage.times.length);
    return { ...regime, name, first, last: count - 1 };
  });
  checkRegimes(count, 'regimes', 'The sum of minimumPeriods');
  type Run = (typeof runs)[number];

  const profit = (run: Run, scene: Scene): Expr => amount(run.profit, `regimes.${run.name}.profit`, scene);
  const costOf = ({ switchTo = {} }: Run, to: Run): Formula | null =>
    Object.hasOwn(switchTo, to.name) ? switchTo[to.name] : 0;

  function actions(scene: Scene, regime: Expr): Action[] {
    const ofCurrent = (valueOf: (run: Run) => Expr): Expr =>
      runs
        .slice(1)
        .reduce((value, run) => select(ge(regime, run.first), valueOf(run), value), valueOf(runs[0]));
    const earned = (run: Run): Expr => mul(profit(run, scene), period(scene));
    const terminal = (run: Run): Expr => amount(run.terminal ?? 0, `regimes.${run.name}.terminal`, scene);
    const stay = {
      name: 'stay',
      reward: ofCurrent((run) => select(scene.isLast, terminal(run), earned(run))),
      next: max(
        sub(regime, 1),
        ofCurrent(({ first }) => constant(first)),
      ),
    };
    const switches = runs.flatMap((to) => {
      const sources = runs.filter((from) => from !== to && costOf(from, to) !== null);
      if (sources.length === 0) return [];
      const cost = ofCurrent((from) =>
        sources.includes(from)
          ? amount(costOf(from, to)!, `regimes.${from.name}.switchTo.${to.name}`, scene)
          : constant(0),
      );
      const isFree = sources.map(({ first }) => eq(regime, first)).reduce((a, b) => or(a, b));
      return [
        {
          name: `switch to ${to.name}`,
          reward: sub(earned(to), cost),
          next: to.last,
          allowed: and(isFree, not(scene.isLast)),
        },
      ];
    });
    return [stay, ...switches];
  }

  return {
    ...stage,
    key: JSON.stringify(['switching', stage.key, runs]),
    regimes: count,
    startRegime: runs.find(({ name }) => name === terms.start)!.first,
    positions: runs.flatMap(({ name, first, last }) =>
      Array.from({ length: last - first + 1 }, (_, locked) => ({ regime: name, locked })),
    ),
    actions,
    features: (scene) =>
      controlFeatures(
        scene,
        runs.slice(1).map((run, k) => sub(profit(run, scene), profit(runs[k], scene))),
      ),
  };
}
