import { readFileSync } from "node:fs";
import path from "node:path";
import { beforeEach, describe, expect, it } from "vitest";
import { MACHINE_TOOLKIT, needs, NO_NVCC } from "../../toolchain/real-machine";
import { emulate } from "../host/machine";
import { CORRECT_OUTPUT } from "./correct-results";

const here = (name) => path.join(import.meta.dirname, name);
const linesOf = (name) => readFileSync(here(name), "utf8").trimEnd().split("\n");
const tableOf = (name) =>
  linesOf(name)
    .slice(1)
    .map((line) => line.split("\t"));
const inKernels = ({ findings }) => findings.filter((finding) => finding.kernel);
const marked = (pattern) =>
  linesOf("faulty.cu").flatMap((text, index) => {
    const found = pattern.exec(text);
    return found ? [{ line: index + 1, ...found.groups }] : [];
  });

beforeEach((context) => needs(context, MACHINE_TOOLKIT, NO_NVCC));

describe("the device's checks", { timeout: 400_000 }, () => {
  it("are quiet on correct kernels, whose results are right", async () => {
    const { stdout, emulation } = await emulate(here("correct.cu"));
    expect(emulation.findings).toEqual([]);
    expect(stdout.trimEnd().split("\n")).toEqual(CORRECT_OUTPUT);
  });

  it("find each fault at its line, with its threads", async () => {
    const findings = inKernels((await emulate(here("faulty.cu"))).emulation);
    expect(findings.map(({ site, kind }) => `${site.line} ${kind}`).sort()).toEqual(
      marked(/expect: (?<kind>\S+)/)
        .map(({ line, kind }) => `${line} ${kind}`)
        .sort(),
    );
    const of = (name) => findings.find(({ kernel }) => kernel.startsWith(name));
    // These two start on all cores. The witness is the first that one core meets.
    expect(of("pastGlobal")).toMatchObject({
      block: [15, 0, 0],
      thread: [127, 0, 0],
      count: 1,
      access: { offset: 8192 },
    });
    expect(of("shiftInPlace")).toMatchObject({
      block: [1, 0, 0],
      count: 15,
      other: { block: [0, 0, 0], thread: [127, 0, 0] },
    });
    expect(of("beforeShared").access).toMatchObject({ object: { name: "second" }, offset: -4 });
    expect(of("guardedBarrier")).toMatchObject({ arrived: 40, threads: 64, other: { thread: [40, 0, 0] } });
  });

  it.for(marked(/ends (?<name>\w+): (?<kind>\S+)/))("end $name with $kind", async ({ name, kind, line }) => {
    const { emulation } = await emulate(here("faulty.cu"), { args: [name] });
    expect(emulation.findings.map((finding) => [finding.kind, finding.site.line])).toContainEqual([kind, line]);
    if (name !== "waitsForEver") return;
    expect(emulation.findings[0].waits.map(({ waitsFor, threads }) => [waitsFor, threads])).toEqual([
      ["memory", 1],
      ["barrier", 31],
    ]);
    expect(emulation.findings[0].waits[0].access.object.name).toBe("out");
  });

  it("find what optimised code hides, and nothing that it invents", async () => {
    const { emulation } = await emulate(here("traps.cu"));
    const faulty = emulation.kernels.map(({ name }) => name).filter((name) => !name.startsWith("ok"));
    expect(faulty).toHaveLength(9);
    expect(new Set(inKernels(emulation).map(({ kernel }) => kernel))).toEqual(new Set(faulty));
  });
});

describe("a fine point", { timeout: 400_000 }, () => {
  it.for([
    ["channels", []],
    ["chunks", []],
    ["oneByte", [/^'fill' wrote .*4.* in another stream/]],
    ["timesZero", []],
    ["timesOne", [/^Thread 20 of block 0 read s\[20\], which nothing had written\.$/]],
    ["before", [/read a\[4294967295\], but a holds 64 elements\. An unsigned index went below zero/]],
    ["beforeLocal", [/read own\[4294967295\], but own holds 4 elements\. An unsigned index went below zero/]],
    ["farOff", [/wrote address 0x\w+, which is far outside every array/]],
    ["rounds", [/with no barrier between them/]],
    ["branches", [/thread 32 of block 0 came to this line through another call or branch/]],
    ["unnamed", [/allocated at line \d+, and thread 0 of block 0 wrote the same place at line \d+/]],
    ["counted", [/^Thread \(0, 1\) of block 0 read count, and thread \(31, 0\) of block 0 atomically/]],
    ["lastOfVector", [/^Thread 32 of block 0 read s\[3\], and thread 0 of block 0 wrote s\[3\]/]],
    // The write races with the reads before it, and each of the two later blocks' reads with the write.
    ["lateWriter", [/^Thread 5 of block 29 wrote table\[5\].* This happened 3 times\.$/]],
  ] as const)("is told once, and rightly: %s", async ([name, patterns]) => {
    const { problems } = await emulate(here("fine-points.cu"), { args: [name] });
    expect(problems.map(({ message }) => message)).toEqual(patterns.map((pattern) => expect.stringMatching(pattern)));
    const notes = problems.flatMap(({ related }) => related.map((note) => JSON.stringify(note)));
    expect(notes).toEqual([...new Set(notes)]);
  });

  it.for([
    ["oneWarp", /__syncwarp/],
    ["twoWarps", /__syncthreads.*or use an atomic/],
    ["counted", /__syncthreads\(\) between the two accesses\.$/],
  ] as const)("has the cure that fits: %s", async ([name, cure]) => {
    const { problems } = await emulate(here("fine-points.cu"), { args: [name] });
    expect(problems).toMatchObject([{ cure: expect.stringMatching(cure) }]);
  });

  it("counts the copy of a float2 as one access", async () => {
    const { accesses } = (await emulate(here("fine-points.cu"), { args: ["pairs"] })).emulation;
    const whole = { requests: 1, transactions: 8, ideal: 8 };
    expect(accesses).toMatchObject([whole, whole]);
  });
});

describe("counts equal a GPU's counters", { timeout: 400_000 }, () => {
  const perRequest = (accesses, name, matches) => {
    const own = accesses.filter(
      (access) => access.kernel.split("(")[0] === name && access.operation === "load" && matches(access),
    );
    return own.map(({ transactions, requests }) => transactions / requests);
  };

  it("for sectors and wavefronts", async () => {
    const { accesses } = (await emulate(here("patterns.cu"))).emulation;
    for (const [name, line, space, count] of tableOf("patterns.tsv"))
      expect(
        perRequest(accesses, name, (access) => access.site.line === Number(line) && access.space === space),
        name,
      ).toEqual([Number(count)]);
  });
});
