import { exposureFields } from '@kolmo/risk';
import type * as z from 'zod';
import { tableSchema } from '../risk/schema.js';

const { rateModel: _, ...settings } = exposureFields;

/** A short-rate `model` moves the curve. */
export const exposureSchema = tableSchema.extend(settings);

export type ExposureJob = z.input<typeof exposureSchema>;
