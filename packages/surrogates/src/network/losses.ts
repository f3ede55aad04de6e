import {
  add,
  column,
  dot,
  eq,
  gradient,
  iota,
  lt,
  mul,
  parameter,
  select,
  square,
  sub,
  sum,
} from '@kolmo/kernel';
import { defineObjective, defineResiduals, mlp, type Objective, type Residuals } from '@kolmo/nn';
import type { NetworkActivation } from './units.js';

export interface Shape {
  readonly inputs: number;
  readonly hidden: readonly number[];
  readonly activation: NetworkActivation;
  readonly hasSlopes: boolean;
}

/** On the columns of `NetworkTable.points`. */
function objectiveOf({ hasSlopes, ...shape }: Shape): Objective {
  const [x, trust] = [column('x', shape.inputs), column('trust')];
  return defineObjective({
    parts: { f: mlp(shape) },
    loss({ f }) {
      if (!hasSlopes) return square(mul(trust, sub(f(x), column('y'))));
      const { value, gradient: slopes } = gradient(f(x), x);
      const misses = mul(sub(slopes, column('slopes', shape.inputs)), parameter('factors', shape.inputs));
      return mul(square(trust), add(square(sub(value, column('y'))), sum(square(misses))));
    },
  });
}

/** On the columns of `NetworkTable.labels`. */
function residualsOf({ hasSlopes, ...shape }: Shape): Residuals {
  const [x, along] = [column('x', shape.inputs), column('along')];
  return defineResiduals({
    parts: { f: mlp(shape) },
    residual({ f }) {
      const { value, gradient: slopes } = gradient(f(x), x);
      const slope = dot(slopes, select(eq(iota(shape.inputs), along), 1, 0));
      return mul(column('trust'), sub(hasSlopes ? select(lt(along, 0), value, slope) : value, column('y')));
    },
  });
}

function remembered<Result>(make: (shape: Shape) => Result): (shape: Shape) => Result {
  const known = new Map<string, Result>();
  return (shape) => {
    const key = JSON.stringify(shape);
    if (!known.has(key)) known.set(key, make(shape));
    return known.get(key)!;
  };
}

/** A learner keeps these, so that its later fits compile nothing. */
export class Losses {
  readonly objective = remembered(objectiveOf);
  readonly residuals = remembered(residualsOf);
}
