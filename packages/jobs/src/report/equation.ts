import type { ForwardDiffusion } from '@kolmo/bsde/forward';
import type { Grid } from '../summary/section.js';

const FORMULAS = ['drift', 'diffusion', 'loadings', 'discount', 'running', 'driver', 'terminal', 'obstacle'];

/** The formulas and parameters of an equation job. */
export function equationTable(equation: ForwardDiffusion): Grid {
  const given = [
    ...Object.entries(equation).filter(([name]) => FORMULAS.includes(name)),
    ...Object.entries(equation.parameters ?? {}),
  ];
  const rows = given.flatMap(([name, value]) =>
    value === undefined ? [] : [[name, [value].flat().join(', ')]],
  );
  return { title: 'Equation', header: ['Name', 'Value'], textColumns: [0, 1], rows };
}
