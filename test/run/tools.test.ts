import { describe, expect, it } from "vitest";
import { profileFigures } from "../../toolchain/report/roofline";
import { exclusionsSparing, functionsNamed } from "../../toolchain/run/function-baseline";
import { parseNumber, parseProfilerCsv } from "../../toolchain/run/profiler-csv";
import { parseSanitizerXml } from "../../toolchain/run/sanitizer-xml";
import { outcomeOf } from "../../toolchain/run/start";
import { FILTER, recording } from "./recorded";

const findings = (tool, xml = recording(`${tool}.xml`)) => parseSanitizerXml(xml, tool, FILTER).findings;
const line = (number: number) => ({ file: "/src/hazards.cu", line: number });

describe("compute-sanitizer's records", () => {
  it("merges the threads of one line, and drops the calls that only repeat a fault", () => {
    expect(findings("memcheck")).toMatchObject([
      {
        kind: "invalid-access",
        access: "write",
        bytes: 4,
        thread: [64, 0, 0],
        count: 2,
        site: line(13),
        launchSite: line(27),
      },
      { kind: "other", detail: "Illegal instruction", kernel: "wrongMask", site: line(17) },
    ]);
  });

  it("gives both accesses of a race", () =>
    expect(findings("racecheck")).toMatchObject([
      { kind: "race", kernel: "reverse", site: line(4), otherSite: line(5) },
    ]));

  it("takes the user's line, not the intrinsic's", () =>
    expect(findings("synccheck")).toMatchObject([{ kind: "divergent-barrier", kernel: "wrongMask", site: line(17) }]));

  it("keeps the whole records of a file that was cut off", () =>
    expect(findings("initcheck", recording("initcheck.xml").slice(0, -100))).toMatchObject([
      { kind: "uninitialised-read", count: 1, site: line(9) },
    ]));
});

describe("Nsight Compute's log", () => {
  it("gives bandwidth, occupancy and sectors", () => {
    const [kernel] = parseProfilerCsv(recording("matrix-add.csv"));
    expect(kernel).toMatchObject({ name: "addMatrices", launches: 1, durationNs: 165_696, dramBytes: 442_941_440 });
    expect(kernel.achievedOccupancy).toBeCloseTo(0.7278);
    // NVIDIA gives 3.35 TB/s and 67 TFLOP/s for this GPU.
    expect(kernel.peakBytesPerSecond! / 1e12).toBeCloseTo(3.35);
    expect(kernel.arithmetic!.peakFlopsPerSecond / 67e12).toBeCloseTo(1, 1);
    expect(profileFigures(kernel)).toMatchObject({ loadSectorsPerRequest: 4, roofline: { bound: "memory" } });
  });

  it("counts a fused multiply-add twice", () => {
    const [kernel] = parseProfilerCsv(recording("tiled-matmul.csv"));
    expect(kernel.arithmetic!.flops).toBe(2 * 1_024_192_512);
    expect(profileFigures(kernel).roofline!.bound).toBe("compute");
  });

  it("leaves out a launch that faulted", () =>
    expect(parseProfilerCsv(recording("fault.csv")).map(({ name }) => name)).toEqual(["scale<float>"]));

  it("sets the prediction beside it, unless an access depends on data", () => {
    const access = (op, transactions, space = "global") => ({ op, transactions, space });
    const accesses = [
      access("load", 4),
      access("load", 8),
      access("load", 32, "shared"),
      access("store", 4),
      access("store", null),
    ];
    const [kernel] = parseProfilerCsv(recording("matrix-add.csv"), [{ name: "addMatrices", accesses }]);
    expect([kernel.loads!.predicted, kernel.stores!.predicted]).toEqual([{ min: 4, max: 8 }, undefined]);
  });

  it.each([
    ["1,280", 1280],
    ["2,617,999.50", 2617999.5],
    ["2.617.999,50", 2617999.5],
    ["72,78", 72.78],
    ["nan", undefined],
    ["", undefined],
  ])("reads %j in any locale", (text, value) => expect(parseNumber(text)).toBe(value));
});

it("spares only the baseline from gcc's exclusions", () => {
  const isExcluded = (name: string) => exclusionsSparing(["cpu::addAll"]).some((part) => name.includes(part));
  expect(["cpu::addAll", "main", "operator[]", "std::vector<float>::size", "dad"].map(isExcluded)).toEqual([
    false,
    true,
    true,
    true,
    true,
  ]);
});

it("finds a baseline by any of its names, with its overloads", () => {
  const symbols =
    "0a t float cpu::sum<float>(float*)\n0b T cpu::sum(int)\n0c T checksum(int)\n0d t cpu::sum(int) [clone .cold]\n0e B sum\n";
  const addresses = (name: string) => functionsNamed(symbols, name).map(({ address }) => address);
  expect(["sum", "cpu::sum", "cpu::sum<float>", "su"].map(addresses)).toEqual([["0a", "0b"], ["0a", "0b"], ["0a"], []]);
});

it.each([
  [0xc0000005, { kind: "crashed", signal: "0xC0000005" }],
  [0xffffffff, { kind: "exited", code: -1 }],
  [3, { kind: "exited", code: 3 }],
])("reads the Windows status %i", (exitCode, outcome) =>
  expect(outcomeOf({ outcome: "exited", exitCode } as never)).toEqual(outcome),
);
