import { defineConfig } from 'vitest/config';

/** Workers start from the build, as they do for users. From source, each would first have its types stripped. */
const builtWorkers = {
  name: 'built-workers',
  transform: (code, id) =>
    id.endsWith('/src-main/base/locations.ts') ? code.replace('import.meta.filename', "'locations.js'") : undefined,
};

export default defineConfig({
  plugins: [builtWorkers],
  test: {
    include: ['tests/unit/**/*.test.ts'],
    // Most of a test's time is spent waiting on other processes, so the default of one core fewer is too few.
    maxWorkers: '100%',
    testTimeout: 60_000,
    hookTimeout: 60_000,
    expect: { poll: { timeout: 20_000 } },
  },
});
