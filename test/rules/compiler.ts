import { compile } from "../content/nvcc";

const INCLUDE = /^#include <.*$/gm;

type Programs = readonly (readonly [name: string, text: string])[];

/** Many programs as one source, each in the namespace `program0`, `program1` and so on. Errors carry their names. */
export function joinPrograms(programs: Programs) {
  const includes = new Set(programs.flatMap(([, text]) => text.match(INCLUDE) ?? []));
  const parts = programs.map(([name, text], index) => {
    const macros = [...text.matchAll(/^#define (\w+)/gm)].map(([, macro]) => `#undef ${macro}\n`);
    const body = text.replace(INCLUDE, "").replace(/^#include "(cuda_runtime|device_launch_parameters)\.h"/gm, "");
    return `namespace program${index} {\n#line 1 ${JSON.stringify(name)}\n${body}\n}\n${macros.join("")}`;
  });
  return [...includes, ...parts].join("\n");
}

/** Both sides' front ends find the faults in a text. Optimising and making machine code would take most of the time. */
export const FRONT_ENDS_ONLY = ["-arch=compute_80", "-Xcicc", "-O0", "-Xcompiler=-fsyntax-only"];

/** Compiles many programs with one call of nvcc. */
export async function compileAll(programs: Programs, flags: string[] = []) {
  // It stands for a macro from a header that the analysis does not see.
  const source = `#define CLEANUP_ALL\n${joinPrograms(programs)}`;
  await compile(source, ["-c", "-w", "-std=c++17", "--extended-lambda", ...flags]);
}
