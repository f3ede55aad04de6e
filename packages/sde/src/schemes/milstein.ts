// Milstein's scheme adds b b' (ΔW² - dt) / 2 to Euler's step, where b is a state's diffusion. If a diffusion
// depended on a state with another Brownian motion, it would also need the area between the two.
import { derivative, postorder, type Expr } from '@kolmo/kernel';
import { dependsOn } from '../algebra.js';
import type { System, Variable } from '../system.js';

/** Operations by which one element of a list reaches another. */
const MIXING = ['gather', 'scatter', 'scatterAdd', 'sum', 'largest', 'smallest', 'matVec', 'vecMat', 'loop'];

/** Why the scheme would lose its order on this system, if it would. */
export function milsteinObstacle({ variables, jumps }: System): string | undefined {
  if (jumps.length > 0) return 'it has jumps';
  const noisy = variables.filter(({ firstFactor }) => firstFactor !== undefined);
  for (const { name, symbol, diffusion } of noisy) {
    const other = noisy.find((state) => state.name !== name && dependsOn(diffusion, [state.symbol]));
    const mixes = postorder([diffusion]).some(
      (node) => MIXING.includes(node.op) && dependsOn(node, [symbol]),
    );
    if (!other && !(mixes && symbol.length > 1)) continue;
    return `its noise is not commutative: the diffusion of ${name} depends on ${other?.name ?? 'several of its elements'}`;
  }
  return undefined;
}

/** The derivative of a state's diffusion in that state, unless it has none. */
export const diffusionSlope = ({ diffusion, symbol }: Variable): Expr | undefined =>
  dependsOn(diffusion, [symbol]) ? derivative(diffusion, symbol) : undefined;
