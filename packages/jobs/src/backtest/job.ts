import { studyFields } from '@kolmo/signals';
import * as z from 'zod';
import type { InputFile } from '../options.js';

const name = z.string().min(1);

const headlinesSchema = z.strictObject({
  file: name,
  sheet: name.optional(),
  time: name.optional(),
  text: name.optional(),
  asset: name.optional(),
  score: name.optional(),
  timeZone: name.optional(),
  model: name.optional(),
  entities: z.record(name, z.array(name)).optional(),
  keepRepeats: z.boolean().default(false),
});

const pricesSchema = z
  .strictObject({
    file: name.optional(),
    files: z.record(name, name).optional(),
    sheet: name.optional(),
    date: name.optional(),
    asset: name.optional(),
    price: name.optional(),
    adjusted: z.boolean().default(false),
  })
  .refine(
    ({ file, files = {} }) => (file === undefined) === Object.keys(files).length > 0,
    'must have either "file" or "files"',
  );

/** A file's name may stand for the whole. */
const named = (value: unknown): unknown => (typeof value === 'string' ? { file: value } : value);

export const backtestSchema = z.strictObject({
  version: z.number().optional(),
  headlines: z.preprocess(named, headlinesSchema),
  prices: z.preprocess(named, pricesSchema),
  close: z.string('must say when the prices were set, such as "16:00 America/New_York"'),
  earlyCloses: z.record(z.string(), z.string()).optional(),
  ...studyFields,
});

export type HeadlineSource = z.output<typeof headlinesSchema>;
export type PriceSource = z.output<typeof pricesSchema>;

/** Fetches a file that the job names. */
export type ReadFile = (name: string) => InputFile | Promise<InputFile>;
