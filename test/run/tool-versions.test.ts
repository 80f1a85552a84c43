// Check Run and Profile on other versions of NVIDIA's tools, and on other GPUs.
import { readFileSync } from "node:fs";
import path from "node:path";
import { expect, it } from "vitest";
import { METRICS, metricsIn } from "../../toolchain/run/profiler-csv";
import { MACHINE_TOOLKIT, needs } from "../toolchain/real-machine";
import { pathWith, run, scripts } from "./machine";
import { recording } from "./recorded";

const SANITIZERS = process.env.WARPWISE_TEST_SANITIZERS?.split(path.delimiter) ?? [undefined];
const HAS_OWN = "the toolkit's own tool would be used";

it.for(SANITIZERS)("starts the program under the real sanitizer in %s", async (folder, context) => {
  needs(context, folder, "needs compute-sanitizer's folders in WARPWISE_TEST_SANITIZERS; see docs/contributing.md");
  needs(context, !MACHINE_TOOLKIT?.tools["compute-sanitizer"], HAS_OWN);
  const program = scripts({ program: "" })("program");
  // racecheck takes both of the switches that changed.
  const options = { mode: "sanitize", sanitizerTools: ["racecheck"] };
  const { output, report } = await run(program, options, folder + path.delimiter + pathWith());
  expect(output).not.toMatch(/Usage|invalid|extra/);
  // It says this only once it has taken its options and started a program. That must not pass for a clean result.
  expect(report.unavailable).toEqual({
    cause: "sanitizer-failed",
    detail: expect.stringContaining("instrumented API call"),
  });
});

it.skipIf(process.platform !== "linux")(
  "runs the program by itself where the sanitizer is too old to write XML",
  async (context) => {
    needs(context, !MACHINE_TOOLKIT?.tools["compute-sanitizer"], HAS_OWN);
    const tools = pathWith({ "compute-sanitizer": 'echo "  --tool arg (=memcheck)  Set the tool to use."' });
    const { output, report } = await run(scripts({ program: "echo ran" })("program"), { mode: "sanitize" }, tools);
    expect([output, report.unavailable.detail]).toEqual(["ran\n", expect.stringContaining("too old")]);
  },
);

it.skipIf(process.platform !== "linux")("asks a GB10 for no dram__ metric, and for every other", async (context) => {
  needs(context, !MACHINE_TOOLKIT?.tools.ncu, HAS_OWN);
  const ncu = `if [ "$1" = --query-metrics ]; then cat <<'END'\n${recording("metrics-gb10.txt")}\nEND\nelse echo "$@" > "$0.line"; fi`;
  const tools = pathWith({ ncu });
  await run(scripts({ program: "" })("program"), { mode: "profile" }, tools);
  const line = readFileSync(path.join(tools.split(path.delimiter)[0], "ncu.line"), "utf8");
  expect(/--metrics (\S+)/.exec(line)[1].split(",")).toEqual(METRICS.filter((name) => !name.startsWith("dram__")));
});

it("asks for what all the GPUs have, and for everything where ncu would not say", () => {
  const withDram = `${recording("metrics-gb10.txt")}dram__bytes  Counter  byte\n`;
  expect(metricsIn(withDram)).toContain("dram__bytes.sum");
  expect(metricsIn(withDram + recording("metrics-gb10.txt"))).not.toContain("dram__bytes.sum");
  expect(metricsIn("")).toEqual(METRICS);
});
