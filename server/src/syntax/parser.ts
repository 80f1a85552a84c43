// The only file that touches tree-sitter. It copies each tree into plain objects and frees it.
import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { Language, Parser, type Tree } from "web-tree-sitter";
import { LIMITS, LimitError } from "../source/limits";
import { regroup } from "./precedence";
import { writeOut, type Passage } from "./spelling/passage";
import type { SyntaxNode } from "./tree";

export interface CudaParser {
  /** Undefined unless the text is free of errors. */
  parse(passage: Passage): SyntaxNode | undefined;
  /** Undefined where the text is so garbled that the parser gave up. */
  parseDespiteErrors(passage: Passage): SyntaxNode | undefined;
  isValid(passage: Passage): boolean;
}

const RUNTIME = "tree-sitter.wasm";
const GRAMMAR = "tree-sitter-cuda.wasm";
/** tree-sitter reports progress every hundred steps. Valid code takes a few steps a token; garbage can take thousands. */
const REPORTS_PER_TOKEN = 0.5;
const SPARE_REPORTS = 200;

let loading: Promise<CudaParser> | undefined;

/** One parser serves the whole process. */
export function loadParser(wasmDirectory?: string): Promise<CudaParser> {
  loading ??= start(wasmDirectory).catch((error: unknown) => {
    loading = undefined;
    throw error;
  });
  return loading;
}

function readWasm(name: string, packageName: string, directory: string | undefined): Buffer {
  const beside = path.join(directory ?? path.dirname(fileURLToPath(import.meta.url)), name);
  if (directory !== undefined || existsSync(beside)) return readFileSync(beside);
  return readFileSync(createRequire(import.meta.url).resolve(`${packageName}/${name}`));
}

async function start(wasmDirectory: string | undefined): Promise<CudaParser> {
  await Parser.init({ wasmBinary: readWasm(RUNTIME, "web-tree-sitter", wasmDirectory) });
  const language = await Language.load(readWasm(GRAMMAR, "tree-sitter-cuda", wasmDirectory));
  const parser = new Parser().setLanguage(language);
  const isNamed = Array.from(language.types, (_, id) => language.nodeTypeIsNamed(id));

  function withTree<Result>(
    passage: Passage,
    allowsErrors: boolean,
    use: (tree: Tree, ends: Int32Array) => Result,
  ): Result | undefined {
    const { text, ends } = writeOut(passage);
    let reportsLeft = SPARE_REPORTS + REPORTS_PER_TOKEN * ends.length;
    const tree = parser.parse((offset) => text.slice(offset, offset + 4096), null, {
      progressCallback: (state) => (state.hasError && !allowsErrors) || --reportsLeft < 0,
    });
    if (!tree) {
      parser.reset();
      return undefined;
    }
    try {
      return allowsErrors || !tree.rootNode.hasError ? use(tree, ends) : undefined;
    } finally {
      tree.delete();
    }
  }

  const parse = (passage: Passage, allowsErrors: boolean): SyntaxNode | undefined =>
    withTree(passage, allowsErrors, (tree, ends) => copyTree(tree, isNamed, ends, passage.first));
  return {
    parse: (passage) => parse(passage, false),
    parseDespiteErrors: (passage) => parse(passage, true),
    isValid: (passage) => withTree(passage, false, () => true) ?? false,
  };
}

/** Each step of a cursor is a call into wasm, so only leaves are asked where they are. */
function copyTree(tree: Tree, isNamed: readonly boolean[], ends: Int32Array, firstToken: number): SyntaxNode {
  const { types, fields } = tree.language;
  const { hasError } = tree.rootNode;
  const cursor = tree.walk();
  const root: SyntaxNode = { type: "root", field: "", first: -1, last: -1, children: [], hasError };
  const ancestors = [root];
  let token = 0;

  function passLeaf(node: SyntaxNode): void {
    if (hasError && cursor.nodeIsMissing) node.hasError = true;
    else for (const offset = cursor.startIndex; token < ends.length - 1 && ends[token]! <= offset;) token++;
    node.last = firstToken + token;
    if (node.first < 0) node.first = node.last;
  }

  function passUp(node: SyntaxNode, parent: SyntaxNode): void {
    if (parent.first < 0) parent.first = node.first;
    parent.last = node.last;
    parent.hasError ||= node.hasError;
  }

  try {
    if (!cursor.gotoFirstChild()) return root;
    for (;;) {
      const parent = ancestors[ancestors.length - 1]!;
      const id = cursor.nodeTypeId;
      if (isNamed[id] === false) passLeaf(parent);
      else {
        const type = types[id] ?? "ERROR";
        const field = fields[cursor.currentFieldId] ?? "";
        const node: SyntaxNode = { type, field, first: -1, last: -1, children: [], hasError: type === "ERROR" };
        parent.children.push(node);
        if (!isLeaf(type) && cursor.gotoFirstChild()) {
          if (ancestors.push(node) > LIMITS.syntaxDepth) throw new LimitError("syntaxDepth");
          continue;
        }
        passLeaf(node);
        passUp(node, parent);
      }
      while (!cursor.gotoNextSibling()) {
        const finished = ancestors.pop()!;
        if (finished === root) return root;
        cursor.gotoParent();
        const outer = ancestors[ancestors.length - 1]!;
        outer.children[outer.children.length - 1] = regroup(finished);
        passUp(finished, outer);
      }
    }
  } finally {
    cursor.delete();
  }
}

function isLeaf(type: string): boolean {
  return type === "identifier" || type === "number_literal" || type === "field_identifier" || type === "primitive_type";
}
