import * as z from 'zod';

const shared = {
  tolerance: z.number().positive().optional(),
  steps: z.int().min(2).max(256).optional(),
  hidden: z.array(z.int().min(1).max(128)).min(1).max(4).optional(),
  iterations: z.int().min(1).max(1e6).optional(),
  batch: z.int().min(1).max(65_536).optional(),
  rate: z.number().positive().max(1).optional(),
};

export const deepMethodSchemas = [
  z.strictObject({ type: z.literal('deep-bsde'), ...shared }),
  z.strictObject({ type: z.literal('dbdp'), ...shared }),
] as const;

export type DeepMethod = z.infer<(typeof deepMethodSchemas)[number]>;
export type DeepSettings = DeepMethod & {
  readonly [Name in 'steps' | 'hidden' | 'iterations' | 'batch' | 'rate']: NonNullable<DeepMethod[Name]>;
};

const DEFAULTS = {
  'deep-bsde': { hidden: [32, 32], iterations: 600, batch: 64, rate: 0.01 },
  dbdp: { hidden: [32, 32], iterations: 150, batch: 256, rate: 0.003 },
};
/** The finest time grid when the user sets neither steps nor tolerance, and when they set a tolerance. */
const [USUAL_STEPS, MOST_STEPS] = [128, 256];

export function settingsOf(method: DeepMethod): DeepSettings {
  const usual = DEFAULTS[method.type];
  const {
    hidden = usual.hidden,
    iterations = usual.iterations,
    batch = usual.batch,
    rate = usual.rate,
  } = method;
  const { steps = method.tolerance === undefined ? USUAL_STEPS : MOST_STEPS } = method;
  return { ...method, steps, hidden, iterations, batch, rate };
}
