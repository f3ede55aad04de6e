import type { RunOptions } from '@kolmo/kernel';

/** Progress within a stage, as progress of the whole. */
export const between =
  (onProgress: RunOptions['onProgress'], from: number, to: number) =>
  (share: number): void =>
    onProgress?.(from + share * (to - from));
