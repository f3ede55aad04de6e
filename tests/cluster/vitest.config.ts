import { defineConfig } from 'vitest/config';

// Much of the time goes in waiting for a lock or a worker to be missed, so the files run side by side.
export default defineConfig({
  test: { testTimeout: 300_000, hookTimeout: 300_000, maxWorkers: 4 },
});
