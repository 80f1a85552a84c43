import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { beforeEach, describe, expect, it } from "vitest";
import { joinPrograms } from "../../rules/compiler";
import { folderWith, MACHINE_TOOLKIT, needs, NO_NVCC } from "../../toolchain/real-machine";
import { emulate } from "../host/machine";
import { instructionsProgram } from "./program.mjs";
import { agree, rowsOf, summarise } from "./recording.mjs";

const here = (name) => path.join(import.meta.dirname, name);
const read = (name) => readFileSync(here(name), "utf8");

async function compute(source) {
  const at = folderWith({ "operands.h": read("operands.h"), "rows.h": read("rows.h"), "main.cu": source });
  const { stdout, emulation } = await emulate(at("main.cu"));
  expect(emulation.findings).toEqual([]);
  return rowsOf(stdout);
}

const SOURCES = { instructions: instructionsProgram(), libraries: read("libraries.cu") };

const PROGRAMS = readdirSync(here("programs")).filter((name) => name.endsWith(".cu"));
/** One build serves them all, and the argument chooses. */
const allPrograms = folderWith({
  "all.cu": `${joinPrograms(PROGRAMS.map((name) => [here(`programs/${name}`), read(`programs/${name}`)]))}
int main(int, char **words) {
  int (*programs[])() = {${PROGRAMS.map((_, index) => `program${index}::main`).join(", ")}};
  return programs[atoi(words[1])]();
}`,
})("all.cu");

beforeEach((context) => needs(context, MACHINE_TOOLKIT, NO_NVCC));

describe("results", { timeout: 400_000 }, () => {
  it.for(Object.keys(SOURCES))("of the %s equal an H100's", async (name) => {
    const [recorded, emulated] = [rowsOf(read(`${name}.tsv`)), await compute(SOURCES[name])];
    expect([...emulated.keys()]).toEqual([...recorded.keys()]);
    const differing = [...recorded].filter(([row, kept]) => !agree(row, kept, summarise(row, emulated.get(row))));
    expect(differing.map(([row]) => row)).toEqual([]);
  });

  it.for(PROGRAMS)("of %s are what an H100 printed", async (name) => {
    const { stdout, emulation } = await emulate(allPrograms, { args: [String(PROGRAMS.indexOf(name))] });
    expect(emulation.findings).toEqual([]);
    expect(stdout).toBe(read(`programs/${name.replace(".cu", ".out")}`));
  });
});

describe("spot checks give what an H200 gave", { timeout: 400_000 }, () => {
  const run = async (...args: string[]) => (await emulate(here("spot-checks.cu"), { args })).stdout;
  /** In the order of the program's `compute`. */
  const FORMS = [
    "fma.rn.ftz.f32",
    "fma.rp.ftz.f32",
    "fma.rn.ftz.f16x2",
    "rcp.rp.ftz.f32",
    "div.rn.ftz.f32",
    "cos.approx.f32",
    "fma.rn.ftz.f16",
    "libdevice.f32.powf",
  ];

  it("for cosines, a power that needs a product left unfused, and at the edge of flushing", async () => {
    const [, ...rows] = read("spot-checks.tsv")
      .trimEnd()
      .split("\n")
      .map((line) => line.split("\t"));
    const words = rows.flatMap(([form, operands]) => `${FORMS.indexOf(form)} ${operands} 0 0`.split(" ").slice(0, 4));
    const results = (await run("compute", ...words)).trimEnd().split("\n");
    expect(results).toHaveLength(rows.length);
    expect(rows.filter(([form, , recorded], index) => !agree(form, recorded, results[index]))).toEqual([]);
  });

  it.for([...read("spot-checks.out").matchAll(/^== (\w+)\n([^=]*)/gm)].map(([, name, printed]) => [name, printed]))(
    "for %s",
    async ([name, printed]) => expect(await run(name)).toBe(printed),
  );
});
