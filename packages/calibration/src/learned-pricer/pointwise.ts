// A surrogate that takes the strike as an input, compiled with its derivatives into a pricer of quotes.
import {
  column,
  defineKernel,
  div,
  exp,
  gradient,
  gt,
  lt,
  mul,
  run,
  select,
  sqrt,
  stack,
} from '@kolmo/kernel';
import type { Kernel } from '@kolmo/kernel';
import { list } from '@kolmo/kernel/messages';
import type { Surrogate } from '@kolmo/surrogates';
import type { OptionModel, Smiles } from '../model.js';
import { smileNodes } from '../models/smile-nodes.js';
import { slicesOf } from '../models/smiles.js';

/** How a model's parameters and a quote become the surrogate's inputs. */
export interface Layout {
  /** Those that all strikes of an expiry share. */
  readonly inputs: readonly string[];
  /** The other input, which is ln(K / F) over a unit. */
  readonly strike: string;
  /** The values of `inputs`, then that unit. */
  smileAt(parameters: Float64Array, expiry: number): number[];
  /** The surrogate gives the logarithm of volatility √T over the unit, and not the volatility. */
  readonly isRelative: boolean;
}

/** Of a parameter, for the derivatives of `smileAt`. */
const STEP = 1e-7;

interface Compiled {
  readonly kernel: Kernel<'volatility' | 'slopes', never>;
  readonly parameters: Readonly<Record<string, number | Float64Array>>;
}

/** A search may stray outside the domain, and finds the nearest answer there. `strays` reports a fit that stays. */
function compiled(surrogate: Surrogate, { inputs, strike, isRelative }: Layout): Compiled {
  const graph = surrogate.toGraph('learned');
  const smile = [...inputs, strike].map((_, k) => column(`smile${k}`));
  const unit = smile[inputs.length];
  const point = [...inputs, strike].map((name, k) => {
    const [low, high] = surrogate.domain[name];
    const given = name === strike ? div(column('logStrike'), unit) : smile[k];
    // On the edge itself the slope is kept, or a parameter that touched its bound could never leave it.
    return [name, select(lt(given, low), low, select(gt(given, high), high, given))] as const;
  });
  const value = graph.predict(Object.fromEntries(point));
  const result = isRelative ? div(mul(unit, exp(value)), sqrt(column('expiry'))) : value;
  const { value: volatility, gradient: slopes } = gradient(result, smile);
  return {
    kernel: defineKernel({ outputs: { volatility, slopes: stack(slopes) } }),
    parameters: graph.parameters,
  };
}

/** The derivative of entry k of the smile in parameter j is at `j * smile.length + k`. */
function smileSlopes(
  layout: Layout,
  x: Float64Array,
  expiry: number,
  smile: readonly number[],
): Float64Array {
  const [slopes, moved] = [new Float64Array(x.length * smile.length), x.slice()];
  for (let j = 0; j < x.length; j++) {
    const step = STEP * (Math.abs(x[j]) + 0.01);
    moved[j] += step;
    const after = layout.smileAt(moved, expiry);
    for (let k = 0; k < smile.length; k++) slopes[j * smile.length + k] = (after[k] - smile[k]) / step;
    moved[j] = x[j];
  }
  return slopes;
}

function chained(byInput: Float64Array, byDate: readonly Float64Array[], date: Float64Array): Float64Array {
  const width = byInput.length / date.length;
  const count = byDate[0].length / width;
  const slopes = new Float64Array(count * date.length);
  for (let n = 0; n < date.length; n++) {
    const inner = byDate[date[n]];
    for (let j = 0; j < count; j++) {
      let total = 0;
      for (let k = 0; k < width; k++) total += byInput[n * width + k] * inner[j * width + k];
      slopes[j * date.length + n] = total;
    }
  }
  return slopes;
}

const programs = /* @__PURE__ */ new WeakMap<Surrogate, Compiled>();

export function pointwisePricer(surrogate: Surrogate, layout: Layout): OptionModel['pricer'] {
  return (smiles, { seed: _, ...options }) => {
    if (!programs.has(surrogate)) programs.set(surrogate, compiled(surrogate, layout));
    const { kernel, parameters } = programs.get(surrogate)!;
    const { dates, date, logStrike, interpolate } = smileNodes(smiles);
    const expiry = date.map((k) => dates[k]);
    return async (x, wantsSlopes) => {
      const byDate = dates.map((time) => layout.smileAt(x, time));
      const columns: Record<string, Float64Array> = { logStrike, expiry };
      for (let k = 0; k < byDate[0].length; k++) columns[`smile${k}`] = date.map((at) => byDate[at][k]);
      const { outputs, runtime } = await run(kernel, { rows: date.length, columns, parameters }, options);
      const values = interpolate(outputs.volatility);
      if (!wantsSlopes) return { values, runtime };
      const inner = dates.map((time, at) => smileSlopes(layout, x, time, byDate[at]));
      return { values, slopes: interpolate(chained(outputs.slopes, inner, date)), runtime };
    };
  };
}

/** A note if the fitted parameters take some quotes outside the surrogate's domain. */
export function strays({ domain }: Surrogate, layout: Layout, x: Float64Array, smiles: Smiles): string[] {
  const names = new Set<string>();
  const isOutside = (name: string, value: number): boolean => {
    if (value >= domain[name][0] && value <= domain[name][1]) return false;
    names.add(name);
    return true;
  };
  let count = 0;
  for (const { expiry, quotes } of slicesOf(smiles)) {
    const smile = layout.smileAt(x, expiry);
    const isWhole = layout.inputs.filter((name, k) => isOutside(name, smile[k])).length > 0;
    const unit = smile[layout.inputs.length];
    for (const i of quotes) if (isOutside(layout.strike, smiles.logStrike[i] / unit) || isWhole) count++;
  }
  if (count === 0) return [];
  return [
    `At the fit, ${count} of the quotes lie outside the surrogate's range of ${list([...names])}. It answered as at the edge of that range, so rely on the check on the true model.`,
  ];
}
