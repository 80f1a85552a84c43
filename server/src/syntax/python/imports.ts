// Imports. A module that lies beside the script is read, since sources are often kept in one.
import path from "node:path";
import { textAt, type SourceFile } from "../../source/file";
import { foldersAround } from "./library";
import type { Machine } from "./machine";
import { child, childrenIn, childText, type PythonNode } from "./parser";
import { execute } from "./statements";
import { computed } from "./texts";
import type { Instance, Scope, Value } from "./values";

const MAX_MODULES = 12;
const MAX_DEPTH = 2;
const MAX_MODULE_CHARACTERS = 200_000;
/** These keep their meaning even inside their own repositories. */
const LIBRARIES = /^(?:numpy|cupy|torch|pycuda|triton|cuda|os|sys|math|string|textwrap|pathlib|inspect|time)\b/;

const trees = new WeakMap<SourceFile, PythonNode>();

export function moduleScope(file: SourceFile, name: string): Scope {
  const at = { file, start: 0, end: 0 };
  const variables = new Map([["__name__", computed(name, at)]]).set("__file__", computed(file.path, at));
  return { variables };
}

/** An exception ends a module for Python, but what follows it is still to be read. */
export function runModule(m: Machine, { children }: PythonNode, scope: Scope): void {
  for (const statement of children) execute(m, statement, scope);
}

function moduleNamed(m: Machine, name: string, importer: SourceFile): Instance | undefined {
  if (LIBRARIES.test(name) || m.importDepth >= MAX_DEPTH) return undefined;
  const dots = /^\.*/.exec(name)![0].length;
  const around = foldersAround(importer.path);
  // A module deep in a package names others from the package's top.
  const top = importer.path.lastIndexOf(`${path.sep}${name.split(".")[0]}${path.sep}`);
  const folders = dots ? around.slice(dots - 1, dots) : [...around, ...(top > 0 ? [importer.path.slice(0, top)] : [])];
  const stems = folders.map((folder) => path.join(folder, ...name.split(".")));
  for (const wanted of stems.flatMap((stem) => [`${stem}.py`, path.join(stem, "__init__.py")])) {
    if (m.modules.has(wanted)) return m.modules.get(wanted);
    const file = wanted === m.file.path || m.modules.size >= MAX_MODULES ? undefined : m.surroundings.load(wanted);
    if (!file || file.text.length > MAX_MODULE_CHARACTERS) continue;
    const scope = moduleScope(file, name);
    m.modules.set(wanted, { kind: "instance", fields: scope.variables });
    if (!trees.has(file)) trees.set(file, m.surroundings.parser.parse(file, 0, file.text));
    m.importDepth++;
    try {
      // A module is loaded once, so no branch takes its names back.
      m.record(() => runModule(m, trees.get(file)!, scope));
    } finally {
      m.importDepth--;
    }
    return m.modules.get(wanted);
  }
  return undefined;
}

export function importNames(m: Machine, node: PythonNode, scope: Scope): void {
  const from = childText(node, "module_name");
  const find = (name: string): Instance | undefined => moduleNamed(m, name, node.file);
  const module = from ? find(from) : undefined;
  if (node.children.some(({ type }) => type === "wildcard_import"))
    for (const [name, value] of module?.fields ?? []) if (!name.startsWith("_")) m.write(scope.variables, name, value);
  for (const each of childrenIn(node, "name")) {
    const [written, alias] = [textAt(child(each, "name") ?? each), childText(each, "alias")];
    const name = from || alias ? written : written.split(".")[0]!;
    const whole = from && !from.endsWith(".") ? `${from}.${name}` : from + name;
    const value: Value = module?.fields.get(name) ?? find(whole) ?? { kind: "library", path: whole };
    m.write(scope.variables, alias || name, value);
  }
}
