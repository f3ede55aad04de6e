import { add, div, flatten, gather, lt, mul, parameter, select, shapedLike } from '@kolmo/kernel';
import { stack, when, type Expr } from '@kolmo/kernel';
import { toFormulas, walk, type Snapshot, type WalkOptions } from '@kolmo/sde/engine';
import { NUMBER_OF_FIXINGS } from '../products/contract.js';
import { controlsFor } from './controls.js';
import { hasTail, type Plan } from './plan.js';

export interface PathValue {
  /** Today's value of all that the product pays; a vector if the plan has `scales`. */
  readonly value: Expr;
  /** Each has mean zero under the scheme. */
  readonly controls: readonly Expr[];
  readonly last: Snapshot;
}

function scaled(snapshot: Snapshot, asset: string, scale: Expr): Snapshot {
  const { variables, bridge, discount } = snapshot;
  const price = mul(scale, snapshot.price);
  return {
    price,
    variables: { ...variables, [asset]: price },
    discount,
    bridge: bridge && { ...bridge, heightAbove: (level) => bridge.heightAbove(div(level, scale)) },
  };
}

function selectTree<T>(condition: Expr, ifTrue: unknown, ifFalse: T): T {
  const chosen = flatten(ifTrue, ifFalse);
  return shapedLike(
    ifFalse,
    flatten(ifFalse).map((leaf, k) => select(condition, chosen[k], leaf)),
  ) as T;
}

/** The formulas of one path. A caller that ignores `controls` does not pay for them. */
export function pathValue(plan: Plan, options?: WalkOptions): PathValue {
  const { process, contract } = plan;
  const { payoff } = contract;
  const scales = plan.scales && parameter('scales', plan.scales.length);
  const views = plan.scales?.map(
    (_, k) => (snapshot: Snapshot) => scaled(snapshot, process.dynamics.asset, gather(scales!, k)),
  ) ?? [(snapshot: Snapshot) => snapshot];
  const controls = controlsFor(contract, scales);

  const { state, last } = walk<{ payoffs: unknown[]; controls: unknown }>(
    process,
    {
      start: (today) => ({
        payoffs: views.map((view) => payoff.start(view(today))),
        controls: controls.start(today),
      }),
      observe(before, snapshot, date) {
        const fixing = { ...date, discount: process.rates.discountTo(snapshot, date) };
        const seeing = (payoffs: typeof before.payoffs, seen: Snapshot): typeof before.payoffs =>
          views.map((view, k) => payoff.observe(payoffs[k], view(seen), fixing));
        const observed = controls.observe(before.controls, snapshot, date);
        const { dividend } = date;
        if (dividend && contract.fixings === 'continuous') {
          // A continuous watch sees the price on both sides of its fall, with no time between them.
          const cum = toFormulas(seeing(before.payoffs, dividend.before)) as typeof before.payoffs;
          return {
            payoffs: when(dividend.isExDate, cum, (each) => seeing(each, snapshot), cum),
            controls: observed,
          };
        }
        const after = { payoffs: seeing(before.payoffs, snapshot), controls: observed };
        const fixed = dividend ? selectTree(dividend.isObserved, after, before) : after;
        if (!hasTail(contract)) return fixed;
        return selectTree(lt(date.index, parameter(NUMBER_OF_FIXINGS)), fixed, before);
      },
    },
    options,
  );
  const values = views.map((view, k) => {
    const atExpiry = mul(process.rates.discountTo(last), payoff.pay(state.payoffs[k], view(last)));
    return payoff.paidEarlier ? add(atExpiry, payoff.paidEarlier(state.payoffs[k])) : atExpiry;
  });
  return {
    value: scales ? stack(values) : values[0],
    controls: [...controls.finish(state.controls, last), ...(contract.controls?.(last) ?? [])],
    last,
  };
}
