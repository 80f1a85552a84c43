// Which files may hold CUDA inside Python. Asked of every Python file in a folder or an editor, so it parses nothing.

/** An unsaved notebook goes by a URI with a query. */
const PYTHON = /\.(?:pyw?|ipynb)(?:\?[\w-]*)?$/i;
const NOTEBOOK = /\.ipynb(?:\?[\w-]*)?$/i;
const CUDA_MARK =
  /__global__|load_inline|Raw(?:Kernel|Module)|SourceModule|_compile_kernel|nvrtcCreateProgram|%%cu|%%(?:write)?file[^\n]{0,200}\.cu/;

/** As editors name them. A cell that starts with `%%cuda` is Python, unless its user says otherwise. */
export const CELL_LANGUAGES = ["python", "cuda-cpp", "cpp", "c"];

/** A script or a notebook, by its name. */
export function isPythonFile(file: string): boolean {
  return PYTHON.test(file);
}

export function isNotebook(file: string): boolean {
  return NOTEBOOK.test(file);
}

/** The files that it may read or import, as a list of `#include` lines. */
export function includesOfPython(text: string): string {
  const read = text.matchAll(/["']([\w./-]+\.(?:cuh?|h|hpp))\\?["']/g);
  const imported = text.matchAll(/^(?:from|import) +\.?(\w+)/gm);
  const names = [...Array.from(read, ([, name]) => name), ...Array.from(imported, ([, name]) => `${name}.py`)];
  return pythonHoldsCuda(text) ? [...new Set(names)].map((name) => `#include "${name}"\n`).join("") : "";
}

/** Whether a script, a cell or a notebook's JSON has a kernel in it, or names something that compiles one. */
export function pythonHoldsCuda(text: string): boolean {
  return CUDA_MARK.test(text);
}
