import { column, defineKernel, type Expr, normalCdf, normalQuantile, rowFunction } from '@kolmo/kernel';

const evaluate = (formula: (x: Expr) => Expr, x: number): number =>
  rowFunction(defineKernel({ outputs: { value: formula(column('x')) } }), ['x'], { device: 'js' })(x)[0];

export const normalBelow = (z: number): number => evaluate(normalCdf, z);
export const normalAt = (probability: number): number => evaluate(normalQuantile, probability);
