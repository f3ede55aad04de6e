import type { Runtime } from '@kolmo/kernel';
import type { Figures } from './measure/figures.js';
import type { Settled } from './measure/settle.js';
import type { Method } from './revalue/plan.js';

/** The trades' `valueAtRisk` and `expectedShortfall` add up to the portfolio's. A hedge has negative ones. */
export interface Contribution extends Figures {
  readonly id: string;
  /** Its place in the list of trades. */
  readonly trade: number;
  readonly presentValue: number;
  readonly method: Method;
  readonly pricerCalls: number;
  /** Of a stand-in, on points that it did not learn from, times the quantity. */
  readonly standInError?: number | undefined;
}

export interface PricerCalls {
  readonly training: number;
  /** For trades without a formula or a stand-in, and for scenarios outside a stand-in's domain. */
  readonly scenarios: number;
  readonly tail: number;
  /** What the trades without a formula would take in every scenario. */
  readonly fullRevaluation: number;
  /** From this many scenarios on, training and repricing cost less than a full revaluation. `null` without them. */
  readonly breakEvenScenarios: number | null;
}

/** Losses are positive, and in the currency of the prices. */
export interface Measures extends Settled {
  readonly presentValue: number;
  readonly contributions: readonly Contribution[];
  readonly pricerCalls: PricerCalls;
  /** Up to 4,096 losses, evenly spaced among the scenarios and before any repricing. */
  readonly sampledLosses: Float64Array;
}

export interface Failure {
  readonly id: string;
  readonly trade: number;
  readonly reason: string;
}

interface Circumstances {
  readonly confidence: number;
  readonly horizon: number;
  readonly scenarios: number;
  /** Factors that trades name and no scenario moves. */
  readonly unshocked: readonly string[];
  readonly warnings: readonly string[];
  /** Whether it went on from a checkpoint. */
  readonly resumed: boolean;
  readonly runtime: Runtime;
}

export interface CompleteRisk extends Circumstances, Measures {
  readonly complete: true;
  readonly failures: readonly [];
}

/** The portfolio's figures are unknown if any trade failed. */
export interface IncompleteRisk extends Circumstances, Figures<null> {
  readonly complete: false;
  readonly failures: readonly Failure[];
  /** The risk of the other trades alone, if there are any. */
  readonly withoutFailed?: Measures | undefined;
}

export type RiskResult = CompleteRisk | IncompleteRisk;
