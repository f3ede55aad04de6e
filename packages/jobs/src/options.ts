import type { FileParts } from '@kolmo/io';
import type { RunOptions } from '@kolmo/kernel';

export interface Progress {
  /** What is being done, in words. */
  readonly stage: string;
  /** Of that stage, from 0 to 1. */
  readonly fraction: number;
}

/** What every job takes. */
export interface JobOptions extends Pick<RunOptions, 'device' | 'threads' | 'executor' | 'signal'> {
  /** Takes the place of a job's own seed. Jobs that draw nothing ignore it. */
  readonly seed?: number | undefined;
  readonly onProgress?: ((progress: Progress) => void) | undefined;
}

/** A table of any length, as its bytes come. */
export interface TableStream {
  readonly name: string;
  readonly parts: FileParts;
  readonly sheet?: string | undefined;
}

/** A file's contents, and what messages call it. */
export interface InputFile {
  readonly name: string;
  readonly contents: Uint8Array | string;
}

/** The kernel's options for one stage of a job. */
export function during(stage: string, options: JobOptions): RunOptions {
  const { device, threads, executor, signal, onProgress } = options;
  return {
    device,
    threads,
    ...(executor && { executor }),
    signal,
    onProgress: onProgress && ((fraction) => onProgress({ stage, fraction })),
  };
}
