// The activations as plain arithmetic, for prediction without the compiler.

export interface Unit {
  value(z: number): number;
  /** These two also get the value, `a`. */
  slope(z: number, a: number): number;
  curvature(z: number, a: number): number;
}

const logistic = (z: number): number => 1 / (1 + Math.exp(-z));
const logisticSlope = (z: number): number => logistic(z) * logistic(-z);

export const UNITS = {
  tanh: {
    // Twice as fast as Math.tanh, and as good beside numbers of order 1.
    value: (z) => 1 - 2 / (Math.exp(2 * z) + 1),
    slope: (_, a) => 1 - a * a,
    curvature: (_, a) => -2 * a * (1 - a * a),
  },
  silu: {
    value: (z) => z * logistic(z),
    slope: (z, a) => a + logistic(z) * (1 - a),
    curvature: (z) => logisticSlope(z) * (2 + z * (1 - 2 * logistic(z))),
  },
  softplus: {
    value: (z) => Math.max(z, 0) + Math.log1p(Math.exp(-Math.abs(z))),
    slope: logistic,
    curvature: logisticSlope,
  },
  elu: {
    value: (z) => (z > 0 ? z : Math.expm1(z)),
    slope: (z, a) => (z > 0 ? 1 : a + 1),
    curvature: (z, a) => (z > 0 ? 0 : a + 1),
  },
  relu: { value: (z) => Math.max(z, 0), slope: (z) => +(z > 0), curvature: () => 0 },
} as const satisfies Record<string, Unit>;

export type NetworkActivation = keyof typeof UNITS;
