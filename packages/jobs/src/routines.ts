// All that a cluster's workers may be asked to do, besides kernels. Each loads when it is first asked for.
import type { Routine } from '@kolmo/kernel';

export const ROUTINES: Readonly<Record<string, () => Promise<Routine>>> = {
  'calibrate-days': async () => (await import('@kolmo/calibration')).calibrateDays,
  'price-jobs': async () => (await import('./train/price-jobs.js')).priceJobs,
  'risk-prices': async () => (await import('./risk/prices.js')).riskPrices,
};
