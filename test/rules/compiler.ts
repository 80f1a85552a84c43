import { compile } from "../content/nvcc";

const INCLUDE = /^#include <.*$/gm;

/** Compiles many programs with one call of nvcc, each in a namespace of its own. Errors carry the program's name. */
export async function compileAll(programs: readonly (readonly [name: string, text: string])[]) {
  const includes = new Set(programs.flatMap(([, text]) => text.match(INCLUDE) ?? []));
  const parts = programs.map(([name, text], index) => {
    const macros = [...text.matchAll(/^#define (\w+)/gm)].map(([, macro]) => `#undef ${macro}\n`);
    const body = text.replace(INCLUDE, "").replace(/^#include "(cuda_runtime|device_launch_parameters)\.h"/gm, "");
    return `namespace program${index} {\n#line 1 ${JSON.stringify(name)}\n${body}\n}\n${macros.join("")}`;
  });
  // It stands for a macro from a header that the analysis does not see.
  await compile([...includes, "#define CLEANUP_ALL", ...parts].join("\n"), [
    "-c",
    "-w",
    "-std=c++17",
    "--extended-lambda",
  ]);
}
