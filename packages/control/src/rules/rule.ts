import type { ModelFile } from '@kolmo/io/model-file';
import { column, defineKernel, parameter, type Call, type Expr, type Kernel } from '@kolmo/kernel';
import type { Named } from '../layout.js';
import type { View } from '../view.js';

export type KernelValues = NonNullable<Call['parameters']>;

/** What makes a policy's choice. Its kernels get the step and the state, and nothing else of a path. */
export interface Rule {
  readonly type: 'formula' | 'network' | 'anchored-network' | 'greedy' | 'surrogate-delta' | 'hedge-ratio';
  /** A `decisionKernel` for a step, which may have a fraction, and the parameters to run it with. */
  at(k: number): { kernel: Kernel; parameters: KernelValues };
  /** The wanted controls inside another kernel, which then needs `valuesAs(prefix)`. */
  ofObservations?(t: Expr, seen: Expr, prefix: string): Expr;
  valuesAs?(prefix: string): KernelValues;
  /** What to do if its choice is not finite, where it knows the likely cause. */
  readonly advice?: string;
  saved(): Pick<ModelFile, 'scaling' | 'tensors'>;
}

/** Outputs `controls`, within their constraints, from the column `state` and the parameter `k`. */
export function decisionKernel(view: View, wanted: (k: Expr, state: Named) => Expr): Kernel {
  const [k, state] = [parameter('k'), view.state.unpack(column('state', view.state.size))];
  return defineKernel({
    outputs: { controls: view.controls.pack(view.constrain(k, state, wanted(k, state))) },
  });
}
