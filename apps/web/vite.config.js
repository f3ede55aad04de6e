import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vite';

export default defineConfig({
  base: './',
  resolve: { alias: { '#examples': fileURLToPath(new URL('../../examples', import.meta.url)) } },
  // Only the repair of quotes needs HiGHS, and the page does not offer it, since it could not fetch the solver.
  worker: { format: 'es', rolldownOptions: { external: [/^highs/] } },
  // The preload polyfill calls fetch, and inlined files are data: addresses. The page's policy allows neither.
  build: { modulePreload: { polyfill: false }, assetsInlineLimit: 0, reportCompressedSize: false },
  preview: { host: '127.0.0.1' },
});
