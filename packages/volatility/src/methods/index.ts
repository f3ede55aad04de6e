import type { Method } from '../method.js';

/** Each loads when it is first used, so that the default brings no networks with it. */
const LOADERS = {
  'local-volatility': () => import('../spline/index.js'),
  svi: () => import('./svi.js'),
  ssvi: () => import('./ssvi.js'),
  fengler: () => import('./fengler.js'),
  'gaussian-process': () => import('./gaussian-process.js'),
  dugas: () => import('./dugas.js'),
  ackerer: () => import('./ackerer.js'),
} satisfies Record<string, () => Promise<Method>>;

export type MethodName = keyof typeof LOADERS;

export const METHODS: Readonly<Record<MethodName, () => Promise<Method>>> = LOADERS;

export const SURFACE_METHODS = Object.keys(METHODS) as readonly MethodName[];
