// Impulse control: on each date the state may be moved, at a cost or for a reward.
import {
  elementsOf,
  add,
  and,
  broadcast,
  constant,
  InputError,
  mul,
  ne,
  not,
  select,
  type Expr,
} from '@kolmo/kernel';
import { didYouMean } from '@kolmo/kernel/messages';
import { validate } from '@kolmo/market';
import type { Formula } from '@kolmo/sde';
import { formulaSchema, named } from '@kolmo/sde/engine';
import * as z from 'zod';
import type { Action, DecisionProblem, Named, Scene } from '../problem.js';
import { distinctVariables } from '../regression/inputs.js';
import { type Setting, settingFields, stageOf } from '../switching/setting.js';

/** Its formulas may use `size`, if there are `sizes`. */
export interface Impulse {
  /** New values for some of the model's states. */
  readonly moveTo: Readonly<Record<string, Formula>>;
  /** A cost is negative. */
  readonly reward: Formula;
  /** A condition. By default always. */
  readonly allowed?: string | undefined;
  /** The sizes to choose among. */
  readonly sizes?: readonly number[] | undefined;
}

/** At most one impulse may be given today and on each of `times` before the horizon. */
export interface ImpulseControl extends Setting {
  readonly type: 'impulse';
  readonly impulses: Readonly<Record<string, Impulse>>;
  /** Per year. What a period earns is paid at its start, after any impulse. */
  readonly profit?: Formula | undefined;
  /** Paid at the horizon. */
  readonly terminal?: Formula | undefined;
}

const MOST_CHOICES = 32;

const moveSchema = z.strictObject({
  moveTo: named(formulaSchema).refine(
    (moves) => Object.keys(moves).length > 0,
    'must name at least one state',
  ),
  reward: formulaSchema,
  allowed: z.string().optional(),
  sizes: z.array(z.number()).min(1).max(MOST_CHOICES).optional(),
});

export const impulseSchema = z.strictObject({
  type: z.literal('impulse'),
  ...settingFields,
  impulses: named(moveSchema).superRefine((impulses, context) => {
    const count = Object.values(impulses).reduce((total, { sizes }) => total + (sizes?.length ?? 1), 0);
    if (count >= 1 && count <= MOST_CHOICES) return;
    context.addIssue({
      code: 'custom',
      message: `must give from 1 to ${MOST_CHOICES} choices, each size counted, got ${count}`,
    });
  }),
  profit: formulaSchema.optional(),
  terminal: formulaSchema.optional(),
});

function checkMove(name: string, value: Expr, states: Named, field: string): void {
  const refuse = (rule: string): never => {
    throw new InputError(`${field} ${rule}`.trimEnd(), { field });
  };
  const names = Object.keys(states);
  if (!names.includes(name))
    refuse(`must name one of the model's states, ${names.join(', ')}. ${didYouMean(name, names)}`);
  if (value.length && value.length !== states[name].length) {
    refuse(`gives ${value.length} values, but the state has ${states[name].length || 1}.`);
  }
}

export function impulseProblem(given: ImpulseControl): DecisionProblem {
  const terms: ImpulseControl = validate(impulseSchema, given);
  const { profit = 0, terminal = 0 } = terms;
  const {
    shared: stage,
    amount,
    formula,
    period,
    today,
  } = stageOf(terms, { fromToday: true, reserved: ['size'] });
  const choices = Object.entries(terms.impulses).flatMap(([name, { sizes, ...impulse }]) =>
    (sizes ?? [undefined]).map((size) => ({ ...impulse, name, size })),
  );
  // By name, because an impulse may give two states one value.
  const stateNames = distinctVariables(today.variables).map(([name]) => name);
  const earned = (scene: Scene): Expr => mul(amount(profit, 'profit', scene), period(scene));

  function impulseAction(
    { name, size, reward, allowed, ...impulse }: (typeof choices)[number],
    scene: Scene,
  ): Action {
    const own: Named = size === undefined ? {} : { size: constant(size) };
    const moveTo: Record<string, Expr> = {};
    const variables = { ...scene.variables };
    for (const [state, text] of Object.entries(impulse.moveTo)) {
      const field = `impulses.${name}.moveTo.${state}`;
      const value = formula(text, field, scene, own);
      checkMove(state, value, scene.variables, field);
      // `S` may be a second name for one of the states.
      for (const alias of Object.keys(variables).filter(
        (each) => scene.variables[each] === scene.variables[state],
      )) {
        variables[alias] = moveTo[alias] = broadcast(value, scene.variables[state].length);
      }
    }
    return {
      name: size === undefined ? name : `${name} ${size}`,
      reward: add(amount(reward, `impulses.${name}.reward`, scene, own), earned({ ...scene, variables })),
      next: 0,
      allowed: and(not(scene.isLast), ne(amount(allowed ?? 1, `impulses.${name}.allowed`, scene, own), 0)),
      moveTo,
    };
  }

  return {
    ...stage,
    key: JSON.stringify(['impulse', stage.key, choices, profit, terminal]),
    regimes: 1,
    startRegime: 0,
    // Among several states, the profit shows the direction that matters.
    features(scene) {
      const states = stateNames.flatMap((name) => elementsOf(scene.variables[name]));
      return [...(states.length > 1 ? [amount(profit, 'profit', scene)] : []), ...states].map((value) => ({
        value,
      }));
    },
    notes: [
      'There is no upper bound when actions move the state: the best policy may earn more than this one.',
    ],
    actions: (scene) => [
      {
        name: 'wait',
        reward: select(scene.isLast, amount(terminal, 'terminal', scene), earned(scene)),
        next: 0,
      },
      ...choices.map((choice) => impulseAction(choice, scene)),
    ],
  };
}
