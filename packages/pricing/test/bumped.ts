import { shiftRate } from '@kolmo/market';
import { price } from '@kolmo/pricing';
import { expect } from 'vitest';

/** A European trade's Greeks by central differences of its price. */
export async function bumpedGreeks(trade) {
  const { model, market, product } = trade;
  const at = async (change) => (await price({ ...trade, ...change })).price;
  const slope = async (moved, h = 2e-5) => ((await at(moved(h))) - (await at(moved(-h)))) / (2 * h);
  const spot = (h) => ({ market: { ...market, spot: market.spot + h } });
  const shifted = (name) => (h) => ({ market: { ...market, [name]: shiftRate(market[name], h) } });
  const parameters = {};
  for (const name of Object.keys(model).filter((key) => key !== 'type')) {
    parameters[name] = await slope((h) => ({ model: { ...model, [name]: model[name] + h } }));
  }
  return {
    delta: await slope(spot, 1e-3),
    gamma: ((await at(spot(0.02))) - 2 * (await at({})) + (await at(spot(-0.02)))) / 0.02 ** 2,
    theta: await slope((h) => ({ product: { ...product, expiry: product.expiry - h } })),
    rho: await slope(shifted('rate')),
    dividendYield: await slope(shifted('dividendYield')),
    parameters,
  };
}

export function expectCloseGreeks({ greeks }, { parameters, ...expected }) {
  const found = {
    ...greeks.parameters,
    ...Object.fromEntries(Object.keys(expected).map((name) => [`.${name}`, greeks[name]])),
  };
  const wanted = [
    ...Object.entries(parameters),
    ...Object.entries(expected).map(([name, x]) => [`.${name}`, x]),
  ];
  for (const [name, value] of wanted) {
    expect(Math.abs(found[name] - value), `${name} is ${found[name]}, not ${value}`).toBeLessThan(
      1e-6 * (1 + Math.abs(value)),
    );
  }
}
