import { quote } from "./coder";
import { endOf } from "./frames";
import type { Program } from "./link";
import type { Routine, Value, Variable } from "./routine";
import { roundUp } from "./types";
import { sourceName } from "./variables";
import { headOf, writeRoutine } from "./write-routine";

export { link, type Program } from "./link";

export interface TranslateOptions {
  /** The source defines `extern "C" const warpwise::Module* SYMBOL()`, exported, and nothing else that links. */
  symbol: string;
  /** The symbols of the kernels to give code; by default all. The others are still described. */
  kernels?: readonly string[];
}

export interface Translation {
  /** C++17 that includes only headers of `device/`, and needs only the C maths library. */
  source: string;
  kernels: string[];
}

/** The files of `device/` that are compiled into the runtime, at `-O2`, with threads and exceptions. */
export const DEVICE_RUNTIME_SOURCES = ["device.cpp"];

/** For a translation, beside the include path. Contraction is off, as the translator fuses where ptxas does. */
export const TRANSLATION_FLAGS = {
  gnu: [
    "-std=c++17",
    "-O1",
    "-fcaller-saves",
    "-ffp-contract=off",
    "-fno-math-errno",
    "-fno-strict-aliasing",
    "-fvisibility=hidden",
    "-w",
  ],
  msvc: ["/std:c++17", "/O1", "/fp:precise", "/EHs", "/bigobj", "/w"],
};

/** MSVC takes no longer string. */
const LONGEST_STRING = 4000;

export function translate(program: Program, options: TranslateOptions): Translation {
  const kernels = program.routines.filter(({ isKernel }) => isKernel);
  const wanted = program.calls.reachableFrom(kernels.filter(({ symbol }) => options.kernels?.includes(symbol) ?? true));
  const accesses: string[] = [];
  const bodies = [...wanted].map((routine) =>
    writeRoutine(routine, program, (access) => `accesses[${accesses.push(access) - 1}]`),
  );

  const tables: string[] = [];
  /** Defines an array, and gives its address and its length. */
  const table = (type: string, rows: string[], name = `table${tables.length}`): string => {
    if (rows.length) tables.push(`const ${type} ${name}[] = {\n${rows.join(",\n")}};`);
    return `${rows.length ? name : "nullptr"}, ${rows.length}`;
  };
  const files = new Map(
    [...new Set(program.sites.all.map(({ file }) => file))].map((file, index) => [file, `file${index}`]),
  );
  for (const [file, name] of files) tables.push(`const char ${name}[] = ${quote(file)};`);

  const describeKernel = (kernel: Routine): string => {
    const routines = [...program.calls.reachableFrom([kernel])];
    const shared = sharedVariablesOf(routines);
    return `{${[
      quote(kernel.symbol),
      wanted.has(kernel) ? `f${kernel.index}` : "nullptr",
      kernel.site,
      table(
        "Parameter",
        kernel.layout.map(({ offset, bytes }) => `{${offset}, ${bytes}}`),
      ),
      endOf(kernel.layout),
      table(
        "u32",
        shared.map(({ index }) => `${index}`),
      ),
      shared.reduce((end, { bytes, align, isDynamic }) => (isDynamic ? end : roundUp(end, align) + bytes), 0),
      endOf(kernel.locals),
      kernel.maxThreads,
      program.calls.has(kernel, "spins"),
    ].join(", ")}}`;
  };
  const describeVariable = ({ symbol, space, isManaged, isDynamic, bytes, initial, relocations }: Variable): string =>
    `{${[
      quote(symbol),
      quote(sourceName(symbol)),
      `Space::${space}`,
      isManaged,
      isDynamic,
      bytes,
      initial.length > LONGEST_STRING
        ? `(const char*)${table("u8", Array.from(initial, String))}`
        : `${quote(initial)}, ${initial.length}`,
      table(
        "Relocation",
        relocations.map(({ offset, variable }) => `{${offset}, ${variable.index}}`),
      ),
    ].join(", ")}}`;

  const module = [
    table("KernelCode", kernels.map(describeKernel), "kernels"),
    table("Variable", program.variables.map(describeVariable), "variables"),
    table(
      "Site",
      program.sites.all.map(
        ({ file, line, isLibrary, hasBlindAtomics = false }) =>
          `{${files.get(file)}, ${line}, ${isLibrary}, ${hasBlindAtomics}}`,
      ),
      "sites",
    ),
    table("Access", accesses, "accesses"),
  ];
  const source = [
    '#include "generated.h"',
    "namespace warpwise { namespace {",
    ...[...wanted].map((routine) => `${headOf(routine, program)};`),
    ...tables,
    `const Module described = {${module.join(", ")}};`,
    ...bodies,
    "} }",
    `WW_EXPORT const warpwise::Module* ${options.symbol}() { return &warpwise::described; }\n`,
  ];
  return { source: source.join("\n"), kernels: kernels.map(({ symbol }) => symbol) };
}

function sharedVariablesOf(routines: Routine[]): Variable[] {
  const found = new Set<Variable>();
  const visit = (value: Value): void => {
    if (value.kind === "address") visit(value.base);
    else if (value.kind === "variable" && value.variable.space === "shared") found.add(value.variable);
  };
  for (const { steps } of routines) for (const { operands } of steps) operands.forEach(visit);
  return [...found];
}
