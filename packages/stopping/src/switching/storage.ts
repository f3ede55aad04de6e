// Storage of gas or energy: the regime is the level of inventory.
import { add, broadcast, constant, floor, ge, lookup, loop, max, min, mul, ne, neg } from '@kolmo/kernel';
import { parameter, scatter, select, sub, toInt, toReal, type Expr } from '@kolmo/kernel';
import { validate } from '@kolmo/market';
import type { Formula } from '@kolmo/sde';
import { formulaSchema } from '@kolmo/sde/engine';
import * as z from 'zod';
import type { Action, DecisionProblem, Scene } from '../problem.js';
import { between, inRegime, MOST_REGIMES } from '../regimes.js';
import { controlFeatures } from './features.js';
import { isWhole, levelsFor, targetsIn } from './levels.js';
import { type Setting, settingFields, stageOf } from './setting.js';

/** A volume for one date, or ratchets: each `rate` holds while the inventory is at least `from`. */
export type Rate = number | readonly { readonly from: number; readonly rate: number }[];

/** Trades on each of `times`. */
export interface Storage extends Setting {
  readonly type: 'storage';
  /** Of one unit. By default `S`. */
  readonly price?: Formula | undefined;
  readonly capacity: number;
  /** Today's. By default 0. */
  readonly inventory?: number | undefined;
  readonly injection: Rate;
  readonly withdrawal: Rate;
  /** For each unit. They may use `price`, as fuel and losses do. */
  readonly injectionCost?: Formula | undefined;
  readonly withdrawalCost?: Formula | undefined;
  /** Paid at the horizon, after its trade. It may use `inventory` and `price`. By default 0. */
  readonly terminal?: Formula | undefined;
  /** How many equal steps lead from empty to full. By default as few as fit the rates, or up to 256. */
  readonly levels?: number | undefined;
}

const volume = z.number().nonnegative();
const rateSchema = z.union([
  volume,
  z
    .array(z.strictObject({ from: volume, rate: volume }))
    .min(1)
    .max(64)
    .refine(
      (list) => list.every(({ from }, k) => (k === 0 ? from === 0 : from > list[k - 1].from)),
      'must start at "from": 0, and rise',
    ),
]);

export const storageSchema = z
  .strictObject({
    type: z.literal('storage'),
    ...settingFields,
    price: formulaSchema.optional(),
    capacity: z.number().positive(),
    inventory: volume.optional(),
    injection: rateSchema,
    withdrawal: rateSchema,
    injectionCost: formulaSchema.optional(),
    withdrawalCost: formulaSchema.optional(),
    terminal: formulaSchema.optional(),
    levels: z
      .int()
      .min(1)
      .max(MOST_REGIMES - 1)
      .optional(),
  })
  .refine(({ capacity, inventory = 0 }) => inventory <= capacity, {
    path: ['inventory'],
    message: 'must be at most the capacity',
  });

/** In each direction, on whole levels and between them. Beyond that, only some amounts below the most are tried. */
const MOST_AMOUNTS = { whole: 8, graded: 3 };
const MOST_TARGETS = 2;
const SLACK = 1e-9;
const SIDES = [
  { name: 'inject', field: 'injection', sign: 1 },
  { name: 'withdraw', field: 'withdrawal', sign: -1 },
] as const;

const ratchetsOf = (rate: Rate): Exclude<Rate, number> =>
  typeof rate === 'number' ? [{ from: 0, rate }] : rate;

export function storageProblem(given: Storage): DecisionProblem {
  const terms: Storage = validate(storageSchema, given);
  const { capacity, inventory = 0, price = 'S', injectionCost, withdrawalCost, terminal = 0 } = terms;
  const {
    shared: stage,
    amount,
    today,
  } = stageOf(terms, { fromToday: false, reserved: ['price', 'inventory'] });
  const priceOn = (scene: Scene): Expr => amount(price, 'price', scene);
  const terminalOn = (scene: Scene, held: Expr): Expr =>
    amount(terminal, 'terminal', scene, { price: priceOn(scene), inventory: held });
  const held = parameter('inventory');
  const targets = targetsIn(terminalOn(today, held), held, stage.values)
    .filter((volume) => volume > 0 && volume < capacity)
    .slice(0, MOST_TARGETS);
  const shareOf = (volume: number): number => Math.min(volume / capacity, 1);
  const shares = [
    inventory,
    ...targets,
    ...SIDES.flatMap(({ field }) => ratchetsOf(terms[field]).map(({ rate }) => rate)),
  ].map(shareOf);
  const top = terms.levels ?? levelsFor(shares);
  const isGraded = !isWhole(shares, top);
  const inSteps = (volume: number): number =>
    isGraded ? top * shareOf(volume) : Math.round(top * shareOf(volume));
  const sides = SIDES.map((side) => {
    const ratchets = ratchetsOf(terms[side.field]);
    const reaches = ratchets.map(({ rate }) => inSteps(rate));
    const amounts = isGraded ? MOST_AMOUNTS.graded : MOST_AMOUNTS.whole;
    const starts = ratchets.map(({ from }) => (top * from) / capacity - SLACK);
    return { ...side, reaches, starts, count: Math.min(Math.ceil(Math.max(...reaches)), amounts) };
  });

  const spacing = parameter('storage.spacing');

  /** What the inventory of a level, or of a vector of them, is worth if this date is the last. */
  function leftOver(scene: Scene): (level: Expr) => Expr {
    const ofOne = (level: Expr): Expr => terminalOn(scene, mul(toReal(level), spacing));
    // Level by level, because a user's formula may hold vectors of its own.
    const table = loop({
      count: toInt(select(scene.isLast, top + 1, 0)),
      state: broadcast(0, top + 1),
      step: (values, level) => scatter(values, level, ofOne(level)),
    });
    const ofAll = between({ regimes: top + 1, isGraded }, (levels) => inRegime(table, levels));
    return (level) => (level.length ? ofAll(level) : select(scene.isLast, ofOne(level), 0));
  }

  function actions(scene: Scene, level: Expr): Action[] {
    const atEnd = leftOver(scene);
    const trades = sides.flatMap(({ name, field, sign, reaches, count }) => {
      const cost = amount(terms[`${field}Cost`] ?? 0, `${field}Cost`, scene, { price: priceOn(scene) });
      const perStep = mul(spacing, add(priceOn(scene), mul(sign, cost)));
      const reach = reaches.reduce<Expr>(
        (below, _, k) =>
          select(
            ge(level, lookup(`storage.${field}.starts`, k)),
            lookup(`storage.${field}.reaches`, k),
            below,
          ),
        constant(0),
      );
      const trade = (label: string, steps: Expr): Action => {
        const next = min(max(add(level, mul(sign, steps)), 0), top);
        const reward = sub(atEnd(next), mul(perStep, sub(next, level)));
        return { name: label, reward, next, allowed: ne(next, level) };
      };
      const parts = Array.from({ length: count }, (_, k) => {
        const part = mul(reach, (k + 1) / count);
        return trade(
          k + 1 === count ? name : `${name} ${k + 1}/${count}`,
          isGraded ? part : neg(floor(sub(SLACK, part))),
        );
      });
      const aimed = (isGraded || Math.max(...reaches) > count ? targets : []).map((target) => {
        const apart = mul(sign, sub(inSteps(target) + (isGraded ? SLACK : 0), level));
        return trade(`${name} to ${target}`, min(max(apart, 0), reach));
      });
      return [...parts, ...aimed];
    });
    return [{ name: 'hold', reward: atEnd(level), next: level }, ...trades];
  }

  const tables = sides.flatMap(({ field, reaches, starts }) => [
    [`storage.${field}.reaches`, reaches],
    [`storage.${field}.starts`, starts],
  ]);
  const shape = [
    isGraded,
    targets.map((target) => [target, inSteps(target)]),
    sides.map(({ count, reaches }) => [count, reaches.length, Math.max(...reaches) > count]),
  ];
  const note = `The volumes are not whole steps of the ${top} from empty to full, so values are interpolated. The policy keeps to the store's terms and earns the value given, but there is no upper bound.`;
  return {
    ...stage,
    key: JSON.stringify(['storage', stage.key, shape, price, injectionCost, withdrawalCost, terminal]),
    values: { ...stage.values, ...Object.fromEntries(tables), 'storage.spacing': capacity / top },
    regimes: top + 1,
    startRegime: inSteps(inventory),
    isGraded,
    positions: Array.from({ length: top + 1 }, (_, level) => ({
      inventory: level === top ? capacity : (capacity * level) / top,
    })),
    notes: isGraded ? [note] : [],
    actions,
    features: (scene) => controlFeatures(scene, [priceOn(scene)]),
    names: (scene) => ({ ...stage.names(scene), price: priceOn(scene) }),
  };
}
