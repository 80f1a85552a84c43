// What a GPU gave for real PyTorch and CuPy, and for managed memory.
import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { readScriptSources } from "../../toolchain/python/sources";
import { adviceFor, describeAdvice } from "../../toolchain/report/advice";
import { historyEntryOf } from "../../toolchain/report/history-entry";
import { kernelLabel, kernelLabeller } from "../../toolchain/report/kernel-labels";
import { rowLabel } from "../../toolchain/report/labels";
import { whyNotCompared } from "../../toolchain/report/reference";
import { kernelStatistics } from "../../toolchain/report/statistics";
import { parseSanitizerXml } from "../../toolchain/run/sanitizer-xml";
import { withOwnKernels } from "../../toolchain/run/script";
import { scriptChecking } from "../../toolchain/run/script-checking";
import { traceOf } from "../../toolchain/trace/collect";
import { shortName } from "../../toolchain/trace/kernel-names";
import { parseRecords } from "../../toolchain/trace/records";
import { userSite } from "../../toolchain/trace/sites";
import { folderWith, realSystem } from "../toolchain/real-machine";
import { PACKAGE_ROOT } from "./machine";
import { filesOf, FILTER, FINISHED, recording, report } from "./recorded";

const system = realSystem();
const at = folderWith(
  Object.fromEntries(["inline.py", "raw.py"].map((name) => [name, readFileSync(`test/gpu/programs/${name}`)])),
);
const symbols = { nameOf: shortName, siteOf: (frames) => userSite(frames, FILTER) };
const replay = (name: string, outcome = FINISHED) =>
  traceOf([parseRecords(...filesOf(name))], symbols, { outcome, wallNs: 1 }).trace;

describe("a script's trace", () => {
  it("has the extension's leak, and none of PyTorch's pool", () => {
    expect(replay("inline-leak").leaks).toEqual([
      { memory: "device", bytes: 1 << 20, count: 1, site: { file: "/src/inline.py", line: 24 } },
    ]);
  });

  it("lists the user's kernel first, though it is the shortest", async () => {
    const trace = withOwnKernels(replay("inline-leak"), await readScriptSources(system, at("inline.py"), at()));
    expect(
      kernelStatistics(trace).map(({ label, isLibrary, main }) => [
        label,
        isLibrary,
        main.site.line,
        main.definition?.line,
      ]),
    ).toEqual([
      ["twice", false, 22, 7],
      ["reduce<sum>", true, 25, undefined],
      ["vectorized_elementwise<Fill>", true, 21, undefined],
    ]);
  });

  it("has a want of memory only if the script failed", () => {
    expect(replay("python-memory").failures).toEqual([]);
    expect(replay("python-memory", { kind: "exited", code: 1 }).failures).toMatchObject([
      { kind: "out-of-memory", site: { line: 3 }, held: [{ bytes: 1 << 30, site: { line: 2 } }] },
    ]);
  });

  it("is not compared with the last run once it has failed", () => {
    const run = historyEntryOf(report("python-inline"));
    expect(whyNotCompared(run, run)).toBeUndefined();
    expect(whyNotCompared(run, { ...run, outcome: { kind: "exited", code: 1 } })).toMatch(/cut short/);
  });
});

it.each([
  ["inline", 9, 22],
  ["raw", 9, 19],
])("places the overrun of %s.py in its string", async (name, line, launchLine) => {
  const file = at(`${name}.py`);
  const script = { executable: "python3", sources: await readScriptSources(system, file, at()) };
  const job = { system, script, request: { packageRoot: PACKAGE_ROOT }, env: {}, folder: folderWith({})() };
  const { filter } = await scriptChecking(job as never, script as never);
  const { findings } = parseSanitizerXml(
    recording(`${name}-overrun.xml`).replaceAll("/src/", `${at()}/`),
    "memcheck",
    filter,
  );
  expect(findings).toMatchObject([{ site: { file, line }, launchSite: { file, line: launchLine } }]);
});

describe("kernels' labels", () => {
  const names = recording("kernel-names.txt").trim().split("\n");
  const labels = names.map(kernelLabeller(names));

  it("are short, differ with no counter, and say what a kernel does", () => {
    expect(new Set(labels).size).toBe(names.length);
    expect(labels.filter((label) => label.length > 50 || label.includes("#"))).toEqual([]);
    expect(labels).toEqual(
      expect.arrayContaining(["multi_tensor_apply<UnaryOp, Sqrt>", "for_each<fill>", "transform<square>"]),
    );
  });

  it("leave the user's short names alone, and keep what sets long ones apart", () => {
    expect(kernelLabel("ns::scale_kernel<float, 4>")).toBe("ns::scale_kernel<float, 4>");
    const long = [8, 16].map((tile) => `sgemm_with_warp_tiling<128, 128, 16, 64, 64, 4, ${tile}, 4, 128>`);
    expect(long.map(kernelLabeller(long))).toEqual(["sgemm_with_warp_tiling<8>", "sgemm_with_warp_tiling<16>"]);
  });
});

it("shows managed memory's pages, and advises a prefetch at the launch and at the host's read", () => {
  const managed = report("managed");
  expect(managed.trace.rows.map((row) => rowLabel(row, managed.trace))).toEqual([
    "Host",
    "Default stream",
    "Page faults",
    "Migrations",
  ]);
  expect(adviceFor(managed).map((advice) => `${advice.site.line}: ${describeAdvice(advice)}`)).toEqual([
    expect.stringMatching(/^26: .* 27\.9 ms of the 30\.7 ms .* lines 21, 22 /),
    expect.stringMatching(/^31: The host pulled 64 MiB/),
  ]);
});
