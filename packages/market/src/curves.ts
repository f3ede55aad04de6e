/** Continuously compounded zero rates: linear in the rate between `times`, flat beyond both ends. */
export interface ZeroCurve {
  /** Years from today, increasing. */
  readonly times: readonly number[];
  readonly rates: readonly number[];
}

/** An interest rate or dividend yield: one continuous rate for all times, or a zero curve. */
export type Rate = number | ZeroCurve;

/** The continuously compounded rate from today to `time`, in years. */
export function zeroRate(rate: Rate, time: number): number {
  if (typeof rate === 'number') return rate;
  const { times, rates } = rate;
  let low = 0;
  let high = times.length - 1;
  if (time <= times[low]) return rates[low];
  if (time >= times[high]) return rates[high];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (times[middle] <= time) low = middle;
    else high = middle;
  }
  return rates[low] + ((rates[high] - rates[low]) * (time - times[low])) / (times[high] - times[low]);
}

/** The constant rate over [start, end] that reproduces the curve: the drift of one simulation step. */
export function forwardRate(rate: Rate, start: number, end: number): number {
  if (typeof rate === 'number') return rate;
  const finish = end === start ? start + 1e-7 : end;
  return (zeroRate(rate, finish) * finish - zeroRate(rate, start) * start) / (finish - start);
}

/** The curve moved up by `shift` at all times, as for rho. */
export function shiftRate(rate: Rate, shift: number): Rate {
  if (typeof rate === 'number') return rate + shift;
  return { times: rate.times, rates: rate.rates.map((value) => value + shift) };
}
