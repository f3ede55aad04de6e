import type { Facts } from '@kolmo/jobs';
import { describePrice, priceFile, type PriceJob, priceJob } from '@kolmo/jobs/price';
import {
  boundFacts,
  type Content,
  convergenceFigure,
  count,
  type Estimate,
  policyFigures,
  sections,
  tiles,
} from '@kolmo/jobs/parts';
import type { Context } from './protocol.js';

const CHECKED_PATHS = 16;
/** Estimates that follow a drawing more closely than this wait for the next. */
const DRAWING_MILLISECONDS = 150;
const HEADLINES = new Set(['Price', 'Standard error', 'Numerical error']);

/** Finds what is wrong with a simulation's job by pricing it on a few paths. */
export async function check(job: PriceJob): Promise<void> {
  const { paths } = job.method as { paths?: unknown };
  const few = typeof paths === 'number' ? Math.min(paths, CHECKED_PATHS) : (paths ?? CHECKED_PATHS);
  await priceJob({ ...job, method: { ...job.method, paths: few }, greeks: false } as PriceJob, {
    threads: 1,
  });
}

/** The figures that matter most as tiles, and the rest as tables. */
function summaryOf(result: Parameters<typeof describePrice>[0]): [headline: Content, details: Content] {
  const [first, ...others] = describePrice(result);
  const { title, facts } = first as Facts;
  const bounds = boundFacts(result).map(([label]) => label);
  const isHeadline = ([label]: Facts['facts'][number]): boolean =>
    result.upper === undefined ? HEADLINES.has(label) : bounds.includes(label);
  const paths = result.paths && !result.policy ? [['Paths', count(result.paths)] as const] : [];
  return [
    tiles([...facts.filter(isHeadline), ...paths]),
    sections(...others, { title, facts: facts.filter((fact) => !isHeadline(fact)) }),
  ];
}

/** `job` is a job, or the text of a job file. */
export async function price(job: PriceJob | string, { width, show, onProgress }: Context): Promise<void> {
  const estimates: Estimate[] = [];
  let drawn = -Infinity;
  const options: Parameters<typeof priceJob>[1] = {
    onProgress,
    async onEstimate(estimate) {
      estimates.push(estimate);
      if (performance.now() < drawn + DRAWING_MILLISECONDS) return;
      const [headline, details] = summaryOf(estimate);
      show(
        headline,
        await convergenceFigure(estimates, (estimate.job.method as Estimate).paths, width),
        details,
      );
      drawn = performance.now();
    },
  };
  const result = await (typeof job === 'string'
    ? priceFile({ name: 'job.json', contents: job }, options)
    : priceJob(job, options));
  onProgress({ stage: 'Drawing', fraction: 0 });
  const [headline, details] = summaryOf(result);
  if (result.policy) {
    show(headline, [], details);
    show(headline, await policyFigures(result.policy, undefined, width), details);
  } else
    show(
      headline,
      estimates.length > 0 ? await convergenceFigure([...estimates, result], 0, width) : [],
      details,
    );
}
