import type { Progress } from '@kolmo/jobs';

export interface ProgressBar {
  readonly update?: (progress: Progress) => void;
  stop(): void;
}

/** One line on stderr that is redrawn, and cleared at the end. Nothing is shown unless stderr is a terminal. */
export async function progressBar(): Promise<ProgressBar> {
  if (!process.stderr.isTTY) return { stop() {} };
  const { SingleBar, Presets } = (await import('cli-progress')).default;
  const format = '{bar} {percentage}%  {stage}, {duration_formatted}';
  const bar = new SingleBar(
    { format, barsize: 24, clearOnComplete: true, linewrap: true },
    Presets.shades_classic,
  );
  bar.start(1, 0, { stage: 'Reading' });
  return { update: ({ stage, fraction }) => bar.update(fraction, { stage }), stop: () => bar.stop() };
}
