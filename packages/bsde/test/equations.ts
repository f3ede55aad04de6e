export const logistic = (dimension) => ({
  dimension,
  horizon: 1,
  x0: 0,
  diffusion: 1,
  driver: 'sum(z) * (y - 1 / d - 1 / 2)',
  terminal: '1 / (1 + exp(-1 - sum(x)))',
});

export const logisticSolution = (t, x) => 1 / (1 + Math.exp(-t - x.reduce((a, b) => a + b)));

export const bergman = {
  dimension: 1,
  horizon: 0.25,
  x0: 100,
  parameters: { lend: 0.01, borrow: 0.06 },
  drift: '0.05 * x',
  diffusion: '0.2 * x',
  driver: '-lend * y - (0.05 - lend) * z / 0.2 + (borrow - lend) * max(z / 0.2 - y, 0)',
  terminal: 'max(x - 95, 0) - 2 * max(x - 105, 0)',
};

export const americanPut = {
  dimension: 1,
  horizon: 1,
  x0: 1,
  drift: '0.05 * x',
  diffusion: '0.2 * x',
  driver: '-0.05 * y',
  terminal: 'max(1 - x, 0)',
  obstacle: 'max(1 - x, 0)',
};

/** Margrabe's option. The ratio has volatility 0.2 at this correlation, so it is worth 100 (2 N(0.1) − 1). */
export const exchange = {
  dimension: 2,
  horizon: 1,
  x0: 100,
  diffusion: '0.2 * x',
  correlation: 0.5,
  terminal: 'max(x[0] - x[1], 0)',
};
export const AT_THE_MONEY = 7.965567455;

/** u = exp(t / 2) sin(x), under a drift and diffusion that move with t and x. */
export const manufactured = {
  dimension: 1,
  horizon: 1,
  x0: 0.5,
  drift: '0.3 * cos(x + t)',
  diffusion: '0.6 + 0.2 * sin(x)',
  driver: `-y / 2 - 0.3 * cos(x + t) * z / (0.6 + 0.2 * sin(x)) + (0.6 + 0.2 * sin(x))^2 * y / 2
    + 0.1 * (y^2 - exp(t) * sin(x)^2)`,
  terminal: 'exp(T / 2) * sin(x)',
};

export const distance = (a, b) => Math.abs(a - b);

/** Its volatility jumps between the dates of 2, 4 and 8 steps. Y0 is the variance, 1.32. */
export const burst = {
  dimension: 1,
  horizon: 1,
  x0: 0,
  diffusion: '1 + 2 * (t > 0.51) * (t < 0.55)',
  terminal: 'x^2',
};
