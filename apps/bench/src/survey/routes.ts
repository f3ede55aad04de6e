/** The ways in which a task is run, in order. Each starts without compiled code, unless it has another's `cache`. */
export const ROUTES = {
  'library-wasm': { through: 'library', device: 'wasm', cache: 'none' },
  'library-native': { through: 'library', device: 'native', cache: 'native' },
  'command-wasm': { through: 'command', device: 'wasm', cache: 'none' },
  'command-native': { through: 'command', device: 'native', cache: 'native' },
  'command-auto': { through: 'command', device: 'auto', cache: 'auto' },
  browser: { through: 'browser', device: 'wasm', cache: 'none' },
} as const;

export type RouteName = keyof typeof ROUTES;
export const ROUTE_NAMES = Object.keys(ROUTES) as RouteName[];

export const SIZES = ['small', 'large'] as const;
export type Size = (typeof SIZES)[number];
