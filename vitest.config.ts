import { configDefaults, defineConfig } from "vitest/config";
import { BUNDLED, bundledSources } from "./test/bundled-sources.ts";
import { TEST_CACHE } from "./test/emulator-runtimes.ts";

/** These start a whole editor or install the package, so they come last and one at a time. */
const WHOLE_PRODUCT = ["test/vscode/*.test.ts", "test/package/*.test.ts"];

export default defineConfig({
  test: {
    // By default one core is left free, which on two cores halves the speed.
    maxWorkers: "100%",
    // No test imports the sources themselves, so watching would miss a change to them.
    forceRerunTriggers: [...configDefaults.forceRerunTriggers, "**/{server,toolchain,cli,client}/**"],
    projects: [
      {
        plugins: [bundledSources],
        test: {
          name: "parts",
          globalSetup: "test/bundled-sources.ts",
          server: { deps: { external: [BUNDLED] } },
          include: ["test/**/*.test.ts", "test/**/*.test.tsx"],
          exclude: WHOLE_PRODUCT,
          env: { WARPWISE_CACHE_DIR: TEST_CACHE },
          // Tests that call nvcc or start a server take long on a small, busy machine.
          testTimeout: 120_000,
          hookTimeout: 120_000,
        },
      },
      {
        test: {
          name: "product",
          include: WHOLE_PRODUCT,
          fileParallelism: false,
          sequence: { groupOrder: 1 },
          testTimeout: 600_000,
          hookTimeout: 600_000,
          expect: { poll: { timeout: 120_000, interval: 200 } },
        },
      },
    ],
  },
});
