import { column, drawNormalPair, exp, max, mul, randomStream, square, sub, add, loop } from '@kolmo/kernel';
import * as nn from '@kolmo/nn';
import { expect, test } from 'vitest';

const SLOW = 60_000;
const rows = 200;
const xs = Float64Array.from({ length: rows }, (_, k) => (2 * k) / (rows - 1) - 1);
const table = { rows, columns: { x: xs, y: xs.map((x) => Math.sin(2 * x)) } };
const regression = (f) =>
  nn.defineObjective({ parts: { f }, loss: (parts) => square(sub(parts.f(column('x')), column('y'))) });
const curve = regression(nn.mlp({ inputs: 1, hidden: [8] }));

test(
  'Adam fits a curve and L-BFGS sharpens it',
  async () => {
    const fit = await nn.train(curve, { ...table, batch: 64, steps: 1000, rate: nn.cosine(0.05) });
    expect(fit.loss).toBeLessThan(1e-3);
    const sharp = await nn.trainLbfgs(curve, { ...table, start: fit.weights });
    expect(sharp.loss).toBeLessThan(1e-6);
    expect(nn.predict(sharp, 'f', [0.3])[0]).toBeCloseTo(Math.sin(0.6), 2);
  },
  SLOW,
);

test(
  'hedging on fresh paths finds the Black-Scholes price',
  async () => {
    const [count, volatility] = [4, 0.2];
    const objective = nn.defineObjective({
      parts: { price: nn.variable(), delta: nn.mlp({ inputs: 1, hidden: [4], copies: count }) },
      loss({ price, delta }) {
        const end = loop({
          count,
          state: { stream: randomStream(), spot: 1, wealth: price },
          step({ stream, spot, wealth }, k) {
            const [[z], next] = drawNormalPair(stream);
            const moved = mul(
              spot,
              exp(sub(mul(volatility / Math.sqrt(count), z), volatility ** 2 / count / 2)),
            );
            const held = delta(mul(5, sub(spot, 1)), k);
            return { stream: next, spot: moved, wealth: add(wealth, mul(held, sub(moved, spot))) };
          },
        });
        return square(sub(end.wealth, max(sub(end.spot, 1), 0)));
      },
    });
    const fit = await nn.train(objective, { batch: 128, steps: 600, rate: nn.cosine(0.03) });
    const standardError = Math.sqrt(fit.loss / (128 * 50));
    expect(Math.abs(nn.tensorsOf(fit)['price.value'][0] - 0.0796557)).toBeLessThan(4 * standardError);
    // Unhedged, the payoff's variance is 0.0173.
    expect(fit.loss).toBeLessThan(0.0015);
  },
  SLOW,
);
