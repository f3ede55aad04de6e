// Any surrogate from parameters to volatilities, as a model that `calibrate` takes.
import { InputError, refuse } from '@kolmo/kernel/errors';
import { list, quote } from '@kolmo/kernel/messages';
import { validate } from '@kolmo/market';
import type { Domain, MultiSurrogate, Surrogate } from '@kolmo/surrogates';
import * as z from 'zod';
import type { OptionModel, Smiles } from '../model.js';
import { type Grid, gridPricer, gridSchema } from './grid.js';
import { type Layout, pointwisePricer } from './pointwise.js';
import { confined, optionModel } from './true-model.js';

export interface LearnedPricer<Model = unknown, Fit = Surrogate | MultiSurrogate> extends OptionModel<
  string,
  Model
> {
  /** It has the held-out `validation`, and `save`. */
  readonly surrogate: Fit;
}

export interface PricerSettings {
  /** The true model, by name or as an object. Without it, the fit has no check. */
  readonly model?: string | OptionModel | undefined;
  /** The values of the model's parameters that are not among the surrogate's inputs. */
  readonly fixed?: Readonly<Record<string, number>> | undefined;
  /** What the outputs are, if there are several. */
  readonly grid?: Grid | undefined;
}

const settingsSchema = z.strictObject({
  model: z.unknown().optional(),
  fixed: z.record(z.string(), z.number()).optional(),
  grid: gridSchema.optional(),
});

/** Settings that travel in the surrogate's `details`, so that its file needs no others. */
export const SAVED_VERSION = 1;
const savedSchema = settingsSchema.extend({
  version: z.literal(SAVED_VERSION),
  model: z.string().optional(),
});

/** The inputs that may stand for a quote's terms. */
const EXPIRIES = { expiry: (expiry: number) => expiry, logExpiry: Math.log };
const STRIKE_UNITS = { logStrike: () => 1, scaledStrike: Math.sqrt };

interface Reach {
  readonly expiry: keyof typeof EXPIRIES;
  readonly strike: keyof typeof STRIKE_UNITS;
  readonly domain: Domain;
}

function inputAmong<Name extends string>({ inputs }: Surrogate, choices: Record<Name, unknown>): Name {
  const names = Object.keys(choices) as Name[];
  const found = names.filter((name) => inputs.includes(name));
  if (found.length === 1) return found[0];
  return refuse(
    'surrogate',
    `must have one input named ${names.join(' or ')}, and has ${list(inputs, Infinity)}`,
  );
}

function reachOf(surrogate: Surrogate | MultiSurrogate, grid: Grid | undefined): Reach {
  if (!('outputs' in surrogate)) {
    if (grid) refuse('grid', 'is for a surrogate with several outputs');
    const [expiry, strike] = [inputAmong(surrogate, EXPIRIES), inputAmong(surrogate, STRIKE_UNITS)];
    return { expiry, strike, domain: surrogate.domain };
  }
  const { length } = surrogate.outputs;
  if (!grid || grid.expiries.length * grid.scaledStrikes.length !== length)
    return refuse('grid', `must give expiries and scaledStrikes for the surrogate's ${length} outputs`);
  const [expiry, scaledStrike] = [grid.expiries, grid.scaledStrikes].map(
    (nodes) => [nodes[0], nodes.at(-1)!] as const,
  );
  return { expiry: 'expiry', strike: 'scaledStrike', domain: { expiry, scaledStrike } };
}

/** A quote that misses the domain by rounding alone is inside. */
const ROUNDING = 1e-9;

function refusals({ expiry, strike, domain }: Reach, smiles: Smiles): (string | undefined)[] {
  const fault = (name: string, value: number): string | undefined => {
    const [low, high] = domain[name];
    if (value >= low - ROUNDING && value <= high + ROUNDING) return undefined;
    const [given, from, to] = [value, low, high].map((number) => Number(number.toPrecision(3)));
    return `Its ${name} is ${given}; the surrogate goes from ${from} to ${to}.`;
  };
  return Array.from(
    smiles.expiry,
    (time, i) =>
      fault(expiry, EXPIRIES[expiry](time)) ??
      fault(strike, smiles.logStrike[i] / STRIKE_UNITS[strike](time)),
  );
}

function layoutOf({ expiry, strike }: Reach, inputs: readonly string[], names: readonly string[]): Layout {
  const positions = inputs.map((name) => names.indexOf(name));
  return {
    inputs: [...inputs, expiry],
    strike,
    smileAt: (x, time) => [...positions.map((j) => x[j]), EXPIRIES[expiry](time), STRIKE_UNITS[strike](time)],
    isRelative: false,
  };
}

/** Stands in for a true model that was not given. */
function ownModel(ranges: Domain): OptionModel {
  const parameters = Object.entries(ranges).map(([name, [lower, upper]]) => {
    return [name, { lower, upper, scale: (upper - lower) / 10 || 1 }] as const;
  });
  return {
    parameters: Object.fromEntries(parameters),
    pricer: () => refuse('model', 'is needed for a check'),
  };
}

function settingsFor({ details }: Surrogate | MultiSurrogate, given: PricerSettings): PricerSettings {
  const kept = (details as { learnedPricer?: { version: number } } | undefined)?.learnedPricer;
  if (kept && kept.version > SAVED_VERSION)
    throw new InputError(`This learned pricer has version ${kept.version}. Update Kolmo to open it.`);
  const saved: PricerSettings = kept ? validate(savedSchema, kept, 'details.learnedPricer') : {};
  const {
    model = saved.model,
    fixed = saved.fixed,
    grid = saved.grid,
  } = validate(settingsSchema, given) as PricerSettings;
  if (typeof model === 'string' && saved.model && model !== saved.model)
    refuse('model', `is ${quote(model)}, but the surrogate learned ${quote(saved.model)}`);
  return { model, fixed, grid };
}

/**
 * The surrogate gives Black volatilities. Its inputs are the parameters, with `expiry` or `logExpiry`, and with
 * `logStrike` or `scaledStrike`. Or they are the parameters alone, and its outputs are the nodes of `grid`.
 */
export function asPricer<Fit extends Surrogate | MultiSurrogate>(
  surrogate: Fit,
  settings: PricerSettings = {},
): LearnedPricer<unknown, Fit> {
  if (typeof surrogate?.toGraph !== 'function')
    refuse('surrogate', 'must come from a learner, fitOutputs, loadSurrogate or loadMultiSurrogate');
  const { model, fixed = {}, grid } = settingsFor(surrogate, settings);
  const [part] = 'outputs' in surrogate ? surrogate.parts : [surrogate];
  if (part.derivativeOrder === 0)
    refuse('surrogate', `is of kind ${part.kind}, which has no slopes to search by. Take a smooth learner`);
  const reach = reachOf(surrogate, grid);
  const inputs = surrogate.inputs.filter((name) => grid || (name !== reach.expiry && name !== reach.strike));
  const ranges: Domain = Object.fromEntries([
    ...Object.entries(fixed).map(([name, value]) => [name, [value, value]]),
    ...inputs.map((name) => [name, surrogate.domain[name]]),
  ]);
  const truth = model === undefined ? ownModel(ranges) : optionModel(model);
  const names = Object.keys(truth.parameters);
  const [stray, missing] = [
    Object.keys(ranges).find((name) => !names.includes(name)),
    names.find((name) => !ranges[name]),
  ];
  if (stray)
    refuse('surrogate', `has ${quote(stray)}, but the model's parameters are ${list(names, Infinity)}`);
  if (missing)
    refuse('fixed', `must give the ${missing} at which the surrogate was trained, since it is no input`);

  return {
    ...confined(truth, ranges),
    ...(model === undefined && { check: undefined }),

    pricer:
      'outputs' in surrogate
        ? gridPricer(surrogate, grid!, names)
        : pointwisePricer(surrogate, layoutOf(reach, inputs, names)),
    refuses: (smiles) => refusals(reach, smiles),
    surrogate,
  };
}
