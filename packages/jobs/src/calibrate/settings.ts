import type { ProblemSettings, Selection, SolveOptions } from '@kolmo/calibration';
import type { InverseSettings, LearnedInverse } from '@kolmo/calibration/learned';
import { InputError } from '@kolmo/kernel/errors';
import type { ChainOptions, Interpolation, SwaptionOptions } from '@kolmo/market';
import type { InputFile } from '../options.js';

/** How to fit, as `calibrate` takes it. */
export interface FitSettings
  extends
    Pick<ProblemSettings, 'loss' | 'robust' | 'fixed' | 'bounds'>,
    Pick<SolveOptions, 'start' | 'optimiser' | 'sensitivities'>,
    Pick<Selection, 'minExpiry' | 'maxExpiry'> {
  readonly model?: string | undefined;
  readonly weights?: 'equal' | 'spread' | undefined;
}

/** What the files do not say. */
export interface FileSettings
  extends Omit<ChainOptions, 'curve' | 'name'>, Pick<SwaptionOptions, 'quoting' | 'shift'> {
  readonly sheet?: string | undefined;
  readonly curve?: InputFile | undefined;
  /** Of the curve under swaptions. `monotone-cubic` by default, since they are struck at forward rates. */
  readonly interpolation?: Interpolation | undefined;
  /** The period of a swap's fixed leg. `1Y` by default. */
  readonly every?: string | undefined;
}

/** With any of these, the days are calibrated by a learned inverse. */
export interface InverseJobSettings extends Pick<InverseSettings, 'window' | 'generator' | 'samples'> {
  /** A saved inverse. Without one, an inverse is trained on the quotes. */
  readonly file?: InputFile | undefined;
  /** Receives the last inverse that is trained. */
  readonly save?: ((inverse: LearnedInverse) => Promise<void>) | undefined;
  /** Trains on the days up to this one, and calibrates the later ones. */
  readonly trainUntil?: string | undefined;
  readonly retrain?: string | undefined;
  readonly polish?: boolean | undefined;
}

/** What prices the quotes. */
export interface PricerJobSettings {
  /** A saved learned pricer, or `true` for the rough Bergomi one that comes with Kolmo. */
  readonly surrogate?: InputFile | true | undefined;
  /** Rough Bergomi has a forward variance up to each of these. */
  readonly varianceTimes?: readonly number[] | undefined;
  /** With `false`, the fit is not checked on the model's accurate pricer. */
  readonly check?: boolean | undefined;
}

export interface CalibrateSettings {
  readonly pricer?: PricerJobSettings | undefined;
  readonly inverse?: InverseJobSettings | undefined;
  readonly fit?: FitSettings | undefined;
  readonly file?: FileSettings | undefined;
  /** For a history: the strength of the pull toward the day before. */
  readonly pull?: number | undefined;
}

export const refuseStray = (
  file: FileSettings,
  fields: readonly (keyof FileSettings)[],
  purpose: string,
): void => refuseGiven(Object.fromEntries(fields.map((field) => [field, file[field]])), purpose);

/** Refuses the first of these flags that has a value. */
export function refuseGiven(flags: Readonly<Record<string, unknown>>, purpose: string): void {
  const field = Object.keys(flags).find((name) => flags[name] !== undefined);
  if (!field) return;
  const flag = field.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
  throw new InputError(`--${flag} is for ${purpose}.`, { field });
}
