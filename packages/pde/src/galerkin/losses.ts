// The deep Galerkin method (Sirignano and Spiliopoulos 2018) asks a network to meet the equation at random sites.
import { add, bits, div, eq, le, max, min, mul, neg, parameter, randomStream, row } from '@kolmo/kernel';
import { select, square, sub } from '@kolmo/kernel';
import type { Expr } from '@kolmo/kernel';
import { defineObjective, defineResiduals, type BoundNetwork, type Objective } from '@kolmo/nn';
import { type Residuals } from '@kolmo/nn';
import { STREAMS } from '../sampling.js';
import type { Equation, Jet, Site } from './equation.js';
import { isStochastic, jetsAt, valueAt, type Fit } from './model.js';
import { drawSite } from './sites.js';

/** How much a distance from the obstacle counts, against the operator times the horizon. */
const OBSTACLE_WEIGHT = 10;
/** In many dimensions the obstacle is a penalty instead, which keeps the noisy trace out of a minimum. */
const PENALTY = 100;
/** The same in the check, where a rough residual must not stop paths early. */
const STOPPING_WEIGHT = 100;
const TERMINAL_WEIGHT = 3;

type Parts = Fit['parts'];

function residualOf(equation: Equation, site: Site, jet: Jet): Expr {
  const left = neg(mul(parameter('horizon'), equation.operator(site, jet)));
  const above = equation.obstacle && sub(jet.value, equation.obstacle(site));
  let residual = left;
  if (above)
    residual = isStochastic(equation)
      ? sub(left, mul(PENALTY, max(neg(above), 0)))
      : min(left, mul(OBSTACLE_WEIGHT, above));
  return div(residual, parameter('fit.spread'));
}

/** Whether the obstacle binds, given how far above it the fit is and the left side of the equation. */
export const isStopping = (equation: Equation, above: Expr, left: Expr): Expr =>
  le(mul(STOPPING_WEIGHT, above), isStochastic(equation) ? 0 : neg(mul(parameter('horizon'), left)));

export const paidAt = (equation: Equation, site: Site): Expr =>
  equation.obstacle ? max(equation.terminal(site), equation.obstacle(site)) : equation.terminal(site);

function terminalMiss(equation: Equation, site: Site, value: Expr): Expr {
  return div(mul(TERMINAL_WEIGHT, sub(value, paidAt(equation, site))), parameter('fit.spread'));
}

/** For Adam. The product of two independent estimates of a residual is an unbiased estimate of its square. */
export function objectiveOf(equation: Equation, parts: Parts): Objective<Parts> {
  const streams = [0, 1].map((substream) => randomStream({ stream: STREAMS.directions, substream }));
  return defineObjective({
    parts,
    loss({ u }) {
      const [inner, end] = [drawSite(equation, false), drawSite(equation, true)];
      const [first, second = first] = jetsAt(equation, u, inner, streams).map((jet) =>
        residualOf(equation, inner, jet),
      );
      return add(mul(first, second), square(terminalMiss(equation, end, valueAt(equation, u, end))));
    },
  });
}

/** For Gauss-Newton, in few dimensions. Every fourth row lies at the horizon. */
export function residualsOf(equation: Equation, parts: Parts): Residuals<Parts> {
  const residual = ({ u }: { u: BoundNetwork }): Expr => {
    const isEnd = eq(bits.and(row(), 3), 0);
    const site = drawSite(equation, isEnd);
    const [jet] = jetsAt(equation, u, site, []);
    return select(
      isEnd,
      mul(Math.sqrt(3), terminalMiss(equation, site, jet.value)),
      residualOf(equation, site, jet),
    );
  };
  return defineResiduals({ parts, residual });
}
