export const regulator = {
  horizon: 1,
  steps: 5,
  state: { x: 1 },
  controls: { u: { range: [-3, 3] } },
  drift: { x: 'u - 0.5 * x' },
  diffusion: { x: 0.4 },
  goal: 'minimise',
  running: '(x^2 + u^2) * dt',
  terminal: 'x^2',
};

/** The regulator's value and its feedback gains, by Riccati's recursion. */
export function riccati() {
  const dt = regulator.horizon / regulator.steps;
  const decay = 1 - 0.5 * dt;
  let [curvature, level] = [1, 0];
  const gains = [];
  for (let k = 0; k < regulator.steps; k++) {
    level += curvature * 0.4 ** 2 * dt;
    gains.unshift((curvature * decay) / (1 + curvature * dt));
    curvature = dt + (curvature * decay ** 2) / (1 + curvature * dt);
  }
  return { value: curvature + level, gains };
}

export const merton = {
  horizon: 1,
  steps: 4,
  parameters: { mu: 0.08, r: 0.02, sigma: 0.2, gamma: 3 },
  state: { W: 1 },
  controls: { share: { range: [-1, 1] } },
  noise: { z: 'normal' },
  next: { W: 'W * exp((r + share * (mu - r) - (share * sigma)^2 / 2) * dt + share * sigma * sqrt(dt) * z)' },
  goal: 'maximise',
  terminal: 'W^(1 - gamma) / (1 - gamma)',
};
