import type { DayResult } from '../calibrate/calibrate.js';

export interface VolatilityUnit {
  /** Of a miss. */
  readonly name: string;
  /** Of a level. */
  readonly levelName: string;
  readonly factor: number;
  show(volatility: number): string;
}

/** Normal volatilities are read in basis points, and lognormal ones in hundredths. */
export function volatilityUnit(fit: DayResult): VolatilityUnit {
  const isNormal = 'quoting' in fit && fit.quoting.type === 'bachelier';
  const factor = isNormal ? 1e4 : 100;
  return {
    name: isNormal ? 'basis points' : 'volatility points',
    levelName: isNormal ? 'basis points' : 'percent',
    factor,
    show: (volatility) => (factor * volatility).toFixed(2),
  };
}
