// The models that the grid can solve: dS = (r - q) S dt + σ(S, t) S dW.
import { column, defineKernel, div, InputError, parameter, postorder, runSync } from '@kolmo/kernel';
import type { Expr, Kernel } from '@kolmo/kernel';
import type { Model, VolatilityGrid } from '@kolmo/sde';
import { oneFactorOf, structureCache } from '@kolmo/sde/engine';
import { breakFinder, SCANNED_CELLS } from './breaks.js';
import type { LocalVolatility, Problem } from './grid/problem.js';

export function hasLocalVolatility(model: Model): boolean {
  if (model.type === 'black-scholes') return [model.volatility].flat().length === 1;
  return model.type === 'cev' || model.type === 'local-volatility';
}

interface Compiled {
  readonly kernel: Kernel<'volatility', never>;
  readonly findTimes: ReturnType<typeof breakFinder>;
  readonly usesSpot: boolean;
}

const compiled = /* @__PURE__ */ structureCache<Compiled>();

/** A kernel copies its parameters at each call, so a large grid is given only the two rows around the time. */
function gridVolatility(grid: VolatilityGrid, spot: number): LocalVolatility {
  const { times, spots, values } = grid;
  const pieces: LocalVolatility[] = [];
  return {
    usesSpot: false,
    pillars: () => times,
    at(prices, moment) {
      const row = Math.max(
        times.findLastIndex((time) => time <= moment.time),
        0,
      );
      const volatility = { times: times.slice(row, row + 2), spots, values: values.slice(row, row + 2) };
      return (pieces[row] ??= kernelVolatility({ type: 'local-volatility', volatility }, spot)).at(
        prices,
        moment,
      );
    },
  };
}

/** For a model that `hasLocalVolatility`. Its formula may use `spot`, which is today's. */
export function localVolatilityOf(model: Model, spot: number): Problem['volatility'] {
  if (model.type === 'black-scholes') return [model.volatility].flat()[0];
  if (model.type === 'local-volatility' && typeof model.volatility === 'object')
    return gridVolatility(model.volatility, spot);
  return kernelVolatility(model, spot);
}

function kernelVolatility(model: Model, spot: number): LocalVolatility {
  const factor = oneFactorOf(model)!;
  const { kernel, findTimes, usesSpot } = compiled(factor.key, () => {
    const rates = { rate: parameter('rate'), dividendYield: parameter('dividendYield') };
    const at = (price: Expr, time: Expr): Expr => div(factor.at({ price, time, ...rates }).diffusion, price);
    const [volatility, time] = [at(column('S'), parameter('time')), column('time')];
    return {
      kernel: defineKernel({ outputs: { volatility } }),
      findTimes: breakFinder(at(parameter('spot'), time), time),
      usesSpot: postorder([volatility]).some(({ name }) => name === 'spot'),
    };
  });
  const values = { ...factor.values, spot };
  return {
    usesSpot,
    at(spots, { time, rate, dividendYield }) {
      const parameters = { ...values, time, rate, dividendYield };
      const { volatility } = runSync(kernel, {
        rows: spots.length,
        columns: { S: spots },
        parameters,
      }).outputs;
      const bad = volatility.findIndex((value) => !Number.isFinite(value));
      if (bad < 0) return volatility;
      const message = `model.volatility must be finite at every spot and time, got ${volatility[bad]} at S = ${spots[bad].toPrecision(6)} and t = ${time.toPrecision(6)}.`;
      throw new InputError(message, { field: 'model.volatility' });
    },
    pillars(expiry) {
      const times = Array.from({ length: SCANNED_CELLS + 1 }, (_, k) => (expiry * k) / SCANNED_CELLS);
      return findTimes(times, { ...values, rate: 0, dividendYield: 0 });
    },
  };
}
