// Parses Python with tree-sitter, into plain objects. The grammar is loaded when the first such file needs it.
import { Language, Parser, type TreeCursor } from "web-tree-sitter";
import { textAt, type Location, type SourceFile } from "../../source/file";
import { LimitError, LIMITS } from "../../source/limits";
import { loadParser, readWasm } from "../parser";

/** Its type and its field are as the grammar names them. Punctuation and comments are left out. */
export interface PythonNode extends Location {
  readonly type: string;
  readonly field?: string;
  readonly children: readonly PythonNode[];
}

export interface PythonParser {
  /** `code` stands for the file's text from `offset` on, character for character. */
  parse(file: SourceFile, offset: number, code: string): PythonNode;
}

/** tree-sitter reports progress every hundred steps. Valid code takes a step or two a character at most. */
const REPORTS_PER_CHARACTER = 0.1;
const SPARE_REPORTS = 500;
/** The parts of these are read from the text. */
const LEAVES = new Set(["string_content", "format_specifier", "dotted_name", "type"]);

let loading: Promise<PythonParser> | undefined;

export function loadPythonParser(wasmDirectory?: string): Promise<PythonParser> {
  return (loading ??= start(wasmDirectory));
}

async function start(wasmDirectory: string | undefined): Promise<PythonParser> {
  await loadParser(wasmDirectory);
  const grammar = readWasm("tree-sitter-python.wasm", "tree-sitter-python", wasmDirectory);
  const parser = new Parser().setLanguage(await Language.load(grammar));
  return {
    parse(file, offset, code) {
      let reportsLeft = SPARE_REPORTS + REPORTS_PER_CHARACTER * code.length;
      const tree = parser.parse((at) => code.slice(at, at + 4096), null, { progressCallback: () => --reportsLeft < 0 });
      if (!tree) {
        parser.reset();
        return { type: "ERROR", file, start: offset, end: offset + code.length, children: [] };
      }
      const cursor = tree.walk();
      try {
        return copy(cursor, file, offset, 0);
      } finally {
        cursor.delete();
        tree.delete();
      }
    },
  };
}

function copy(cursor: TreeCursor, file: SourceFile, offset: number, depth: number): PythonNode {
  if (depth > LIMITS.syntaxDepth) throw new LimitError("syntaxDepth");
  const [type, field] = [cursor.nodeType, cursor.currentFieldName ?? undefined];
  const children: PythonNode[] = [];
  const node = { type, field, file, start: offset + cursor.startIndex, end: offset + cursor.endIndex, children };
  if (LEAVES.has(type) || !cursor.gotoFirstChild()) return node;
  do {
    const isKept = cursor.nodeIsNamed
      ? !["comment", "line_continuation"].includes(cursor.nodeType)
      : cursor.currentFieldName?.startsWith("operator");
    if (isKept) children.push(copy(cursor, file, offset, depth + 1));
  } while (cursor.gotoNextSibling());
  cursor.gotoParent();
  return node;
}

export function child(node: PythonNode, field: string): PythonNode | undefined {
  return node.children.find((each) => each.field === field);
}

export function childrenIn(node: PythonNode, field: string): PythonNode[] {
  return node.children.filter((each) => each.field === field);
}

export function childText(node: PythonNode, field: string): string {
  const found = child(node, field);
  return found ? textAt(found) : "";
}

/** The node first. */
export function nodesIn(node: PythonNode): PythonNode[] {
  const nodes = [node];
  for (const each of nodes) for (const inner of each.children) nodes.push(inner);
  return nodes;
}
