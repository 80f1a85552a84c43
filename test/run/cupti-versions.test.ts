// WARPWISE_TEST_CUPTI lists folders, as PATH does, that each hold the include/ and lib/ of one CUPTI release.
import { execa } from "execa";
import path from "node:path";
import { expect, it } from "vitest";
import { tracerArguments } from "../../toolchain/trace/libraries";
import { ROOT } from "../toolchain/real-machine";
import { PACKAGE_ROOT } from "./machine";

const folders = process.env.WARPWISE_TEST_CUPTI?.split(path.delimiter) ?? [undefined];

it.for(folders)("compiles and links the tracer against the CUPTI in %s", async (folder, context) => {
  if (!folder) return context.skip("needs CUPTI releases in WARPWISE_TEST_CUPTI; see docs/running.md");
  const cupti = { includeFolder: path.join(folder, "include"), libraryFolder: path.join(folder, "lib") };
  const source = path.join(PACKAGE_ROOT, "toolchain", "tracer", "tracer.cpp");
  const flags = tracerArguments({ kind: "gcc" }, { includeFolders: [] }, cupti);
  const built = await execa("g++", [source, "-o", path.join(ROOT, "tracer.so"), ...flags, "-Wl,--no-undefined"], {
    reject: false,
  });
  expect(built.exitCode, built.stderr).toBe(0);
});
