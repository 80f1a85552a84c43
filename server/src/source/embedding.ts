// Which files may hold CUDA inside Python. Asked of every Python file in a folder or an editor, so it parses nothing.

/** An unsaved notebook goes by a URI with a query. */
const PYTHON = /\.(?:pyw?|ipynb)(?:\?[\w-]*)?$/i;
const NOTEBOOK = /\.ipynb(?:\?[\w-]*)?$/i;
const CUDA_MARK =
  /__global__|load_inline|Raw(?:Kernel|Module)|SourceModule|_compile_kernel|nvrtcCreateProgram|%%cu|%%(?:write)?file[^\n]{0,200}\.cu/;

/** A script or a notebook, by its name. */
export function isPythonFile(file: string): boolean {
  return PYTHON.test(file);
}

export function isNotebook(file: string): boolean {
  return NOTEBOOK.test(file);
}

/** Whether a script, a cell or a notebook's JSON has a kernel in it, or names something that compiles one. */
export function pythonHoldsCuda(text: string): boolean {
  return CUDA_MARK.test(text);
}
