import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    globalSetup: 'setup.ts',
    testTimeout: 180_000,
    hookTimeout: 180_000,
    maxWorkers: '100%',
    maxConcurrency: 2,
  },
});
