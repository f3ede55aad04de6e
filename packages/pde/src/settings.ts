import * as z from 'zod';

export const toleranceField = z.number().positive().max(1).optional();

export const networkFields = {
  hidden: z.array(z.int().min(1).max(4096)).min(1).max(16).optional(),
  /** Both solvers differentiate the network, so these are the smooth ones. */
  activation: z.enum(['silu', 'softplus', 'tanh', 'gelu', 'sin']).optional(),
  steps: z.int().min(1).max(1e8).optional(),
  batch: z
    .int()
    .min(2)
    .max(2 ** 20)
    .optional(),
  rate: z.number().positive().max(1).optional(),
};
