// Storage of gas or energy: the regime is the level of inventory.
import {
  add,
  broadcast,
  gather,
  InputError,
  lookup,
  loop,
  mul,
  ne,
  scatter,
  select,
  sub,
  toInt,
  type Expr,
} from '@kolmo/kernel';
import { validate } from '@kolmo/market';
import type { Formula } from '@kolmo/sde';
import { formulaSchema } from '@kolmo/sde/engine';
import * as z from 'zod';
import type { Action, DecisionProblem, Scene } from '../problem.js';
import { checkRegimes, MOST_REGIMES } from '../regimes.js';
import { controlFeatures } from './features.js';
import { type Levels, levelsOf, lossOf, spacingFor, stepsIn } from './levels.js';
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
  /** How many equal steps lead from empty to full. By default as few as the rates allow. */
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

const schema = z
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
      .max(MOST_REGIMES - 2)
      .optional(),
  })
  .refine(({ capacity, inventory = 0 }) => inventory <= capacity, {
    path: ['inventory'],
    message: 'must be at most the capacity',
  });

/** In each direction. Beyond that, only some of the amounts below the most are tried. */
const MOST_AMOUNTS = 8;
const LOSS_WORTH_A_NOTE = 1e-6;

const ratchetsOf = (rate: Rate): Exclude<Rate, number> =>
  typeof rate === 'number' ? [{ from: 0, rate }] : rate;
const rateAt = (rate: Rate, inventory: number): number =>
  ratchetsOf(rate).findLast(({ from }) => from <= inventory * (1 + 1e-12))!.rate;

function roundingNotes(rates: readonly number[], spacing: number): string[] {
  const rounded = [...new Set(rates)].filter((rate) => lossOf(rate, spacing) > LOSS_WORTH_A_NOTE);
  if (rounded.length === 0) return [];
  const shown = (volume: number): number => Number(volume.toPrecision(5));
  const lost = rounded.find((rate) => stepsIn(rate, spacing) === 0);
  if (lost) {
    const message = `levels must be enough for a step (${shown(spacing)}) to be no more than the least rate (${lost}).`;
    throw new InputError(message, { field: 'levels' });
  }
  const changes = rounded
    .map((rate) => `${rate} as ${shown(stepsIn(rate, spacing) * spacing)}`)
    .join(' and ');
  return [
    `Inventory moves in steps of ${shown(spacing)}, so the value is for a store with the rate ${changes}. More levels round less.`,
  ];
}

/** For each amount, from the least, the level that it leads to from each level. */
function targetsOf(rate: Rate, sign: number, { volumes, spacing }: Levels): number[][] {
  const top = volumes.length - 1;
  const reach = volumes.map((held) => Math.min(stepsIn(rateAt(rate, held), spacing), top));
  const count = Math.min(Math.max(...reach), MOST_AMOUNTS);
  return Array.from({ length: count }, (_, k) =>
    reach.map((steps, level) =>
      Math.min(Math.max(level + sign * Math.ceil((steps * (k + 1)) / count), 0), top),
    ),
  );
}

export function storageProblem(given: Storage): DecisionProblem {
  const terms: Storage = validate(schema, given);
  const { capacity, inventory = 0, price = 'S', injectionCost = 0, withdrawalCost = 0, terminal = 0 } = terms;
  const { shared: stage, amount } = stageOf(terms, { fromToday: false, reserved: ['price', 'inventory'] });
  const rates = [terms.injection, terms.withdrawal]
    .flatMap(ratchetsOf)
    .map(({ rate }) => Math.min(rate, capacity));
  const sizes = { capacity, inventory, rates };
  const spacing = terms.levels ? capacity / terms.levels : spacingFor(sizes);
  checkRegimes(Math.ceil(capacity / spacing) + 2, 'capacity', 'The capacity over the least rate');
  const levels = levelsOf(sizes, spacing);
  const { volumes, start } = levels;
  const trades = (['inject', 'withdraw'] as const).flatMap((side) => {
    const targets =
      side === 'inject' ? targetsOf(terms.injection, 1, levels) : targetsOf(terms.withdrawal, -1, levels);
    const nameOf = (k: number): string =>
      k + 1 === targets.length ? side : `${side} ${k + 1}/${targets.length}`;
    return targets.map((next, k) => ({ side, name: nameOf(k), next }));
  });

  const priceOn = (scene: Scene): Expr => amount(price, 'price', scene);
  function actions(scene: Scene, regime: Expr): Action[] {
    const names = { price: priceOn(scene) };
    const unitCosts = {
      inject: add(names.price, amount(injectionCost, 'injectionCost', scene, names)),
      withdraw: sub(names.price, amount(withdrawalCost, 'withdrawalCost', scene, names)),
    };
    const leftOver = (level: Expr): Expr =>
      amount(terminal, 'terminal', scene, { ...names, inventory: lookup('storage.volumes', toInt(level)) });
    // Level by level, because a user's formula may hold vectors of its own.
    const table = loop({
      count: toInt(select(scene.isLast, volumes.length, 0)),
      state: broadcast(0, volumes.length),
      step: (values, level) => scatter(values, level, leftOver(level)),
    });
    const atEnd = (level: Expr): Expr =>
      regime.length ? gather(table, toInt(level)) : select(scene.isLast, leftOver(level), 0);
    return [
      { name: 'hold', reward: atEnd(regime), next: regime },
      ...trades.map(({ side, name }, k) => {
        const next = lookup(`storage.next${k}`, toInt(regime));
        const paid = mul(unitCosts[side], lookup(`storage.bought${k}`, toInt(regime)));
        return { name, reward: sub(atEnd(next), paid), next, allowed: ne(next, regime) };
      }),
    ];
  }

  const tables = trades.flatMap(({ next }, k) => [
    [`storage.next${k}`, next],
    [`storage.bought${k}`, next.map((to, from) => volumes[to] - volumes[from])],
  ]);
  return {
    ...stage,
    key: JSON.stringify([
      'storage',
      stage.key,
      trades.map(({ name }) => name),
      price,
      injectionCost,
      withdrawalCost,
      terminal,
    ]),
    values: { ...stage.values, ...Object.fromEntries(tables), 'storage.volumes': volumes },
    regimes: volumes.length,
    startRegime: start,
    positions: volumes.map((held) => ({ inventory: held })),
    notes: roundingNotes(rates, spacing),
    actions,
    features: (scene) => controlFeatures(scene, [priceOn(scene)]),
    names: (scene) => ({ ...stage.names(scene), price: priceOn(scene) }),
  };
}
