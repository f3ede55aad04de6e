import { add, broadcast, exp, InputError, iota, lookup, mul, neg, parameter, sub } from '@kolmo/kernel';
import type { Expr, Value } from '@kolmo/kernel';
import { instantaneousForward } from '@kolmo/market';
import type { Dynamics } from '../../dynamics.js';
import { gridValues } from '../../grid.js';
import type { Process, ProcessOptions } from '../../process.js';
import { ratesOf } from '../../rates.js';
import { gammaValues } from '../../schemes/draws.js';
import { bondOnPath, curveLevel, forwardSpread } from './bonds.js';
import { modelValues, type ShortRateModel, type ShortRateType } from './models.js';
import { cirTransition, gaussianTransition } from './transitions.js';

type State = Readonly<Record<'r' | 'integral' | 'bonds', Value>> & {
  readonly factors: Readonly<Record<string, Value>>;
};

function dynamicsOf(type: ShortRateType, bondCount: number): Dynamics<State> {
  const transition = type === 'cir-short-rate' ? cirTransition() : gaussianTransition(type);
  const bondsAt = (states: Record<string, Expr>, time: Expr, date: Expr): Expr =>
    bondOnPath(type, states, {
      time,
      term: parameter('bondTerms', bondCount),
      spread: lookup('bondSpreads', add(mul(date, bondCount), iota(bondCount))),
    });
  return {
    factors: transition.normals,
    dateFactors: 0,
    exact: true,
    scalesWithSpot: false,
    asset: 'r',
    initial: {
      factors: transition.initial,
      r: add(curveLevel(), transition.rate(transition.initial, 0)),
      integral: 0,
      bonds: broadcast(0, bondCount),
    },
    step(state, { number, time, dt, rate }, normals) {
      const [start, end] = [sub(time, mul(0.5, dt)), add(time, mul(0.5, dt))];
      const { factors, integral } = transition.step(state.factors, start, dt, normals);
      const r = add(curveLevel(), lookup('forwardSpreads', number), transition.rate(factors, end));
      return {
        factors,
        r,
        integral: add(state.integral, mul(rate, dt), integral),
        bonds: bondCount > 0 ? bondsAt({ ...factors, r }, end, number) : 0,
      };
    },
    observe({ factors, r, integral, bonds }) {
      const discount = exp(neg(integral));
      const variables = {
        r,
        ...(transition.showsFactors && factors),
        discount,
        ...(bondCount > 0 && { bonds }),
      };
      return { variables, price: r, discount };
    },
  };
}

/** The market must have come through `marketFor`. */
export function shortRateProcess(
  model: ShortRateModel,
  { market, scheme, bonds = [] }: ProcessOptions,
): Process {
  const { type, ...parameters } = model;
  if (scheme !== undefined && scheme !== 'exact') {
    throw new InputError(`scheme must be "exact" for this ${type} model, got "${scheme}".`, {
      field: 'scheme',
    });
  }
  const [rates, curve] = [ratesOf(market), market.rate];
  return {
    key: `${type} ${rates.key} ${bonds.length}`,
    model,
    market,
    equations: { parameters, state: { r: 0, discount: 1 }, correlation: type === 'g2' ? 'rho' : undefined },
    scheme: 'exact',
    dynamics: dynamicsOf(type, bonds.length),
    rates,
    width: { vasicek: 2, 'cir-short-rate': 2, 'hull-white': 3, g2: 4 }[type] + bonds.length,
    exact: true,
    exactBridge: false,
    diffuses: true,
    coarsestSteps: (horizon) => Math.max(8, Math.ceil(4 * horizon)),
    values: (grid) => ({
      ...modelValues(model),
      ...(type === 'cir-short-rate' && gammaValues()),
      ...rates.values(grid),
      ...gridValues(grid, Infinity),
      curveLevel: rates.flat ? 0 : instantaneousForward(curve, 0),
      forwardSpreads: grid.dates.map((date) => forwardSpread(curve, date, date)),
      bondTerms: bonds,
      bondSpreads: grid.dates.flatMap((date) => bonds.map((term) => forwardSpread(curve, date, date + term))),
    }),
  };
}
