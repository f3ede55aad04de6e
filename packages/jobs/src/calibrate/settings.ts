import type { ProblemSettings, Selection, SolveOptions } from '@kolmo/calibration';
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

export interface CalibrateSettings {
  readonly fit?: FitSettings | undefined;
  readonly file?: FileSettings | undefined;
  /** For a history: the strength of the pull toward the day before. */
  readonly pull?: number | undefined;
}

export function refuseStray(
  file: FileSettings,
  fields: readonly (keyof FileSettings)[],
  purpose: string,
): void {
  const field = fields.find((name) => file[name] !== undefined);
  if (!field) return;
  const flag = field.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
  throw new InputError(`--${flag} is for ${purpose}.`, { field });
}
