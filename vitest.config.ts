import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts", "test/**/*.test.tsx"],
    // Tests that call nvcc or start a server take long on a small, busy machine.
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
