// Loads tree-sitter and parses with it. Each tree is copied into plain objects and freed.
import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { setFlagsFromString } from "node:v8";
import { Language, Parser, type Tree } from "web-tree-sitter";
import { writeOut, type Passage } from "./spelling/passage";
import type { SyntaxNode } from "./tree";
import { createTreeCopier } from "./tree-copy";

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

/** For what is loaded from now on, on every thread. */
export function stopOptimisingWasm(): void {
  setFlagsFromString("--no-wasm-dynamic-tiering");
  setFlagsFromString("--no-wasm-tier-up");
}

export function readWasm(name: string, packageName: string, directory: string | undefined): Buffer {
  const beside = path.join(directory ?? path.dirname(fileURLToPath(import.meta.url)), name);
  if (directory !== undefined || existsSync(beside)) return readFileSync(beside);
  return readFileSync(createRequire(import.meta.url).resolve(`${packageName}/${name}`));
}

async function start(wasmDirectory: string | undefined): Promise<CudaParser> {
  // Emscripten makes this very object the module, and adds the exports to it.
  const runtime = { wasmBinary: readWasm(RUNTIME, "web-tree-sitter", wasmDirectory) };
  await Parser.init(runtime);
  // The grammar's lexer is one huge function, and optimising it takes more time and memory than it ever repays.
  stopOptimisingWasm();
  const language = await Language.load(readWasm(GRAMMAR, "tree-sitter-cuda", wasmDirectory));
  const parser = new Parser().setLanguage(language);
  const copyTree = createTreeCopier(runtime, language);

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
    withTree(passage, allowsErrors, (tree, ends) => copyTree(tree, ends, passage.first));
  return {
    parse: (passage) => parse(passage, false),
    parseDespiteErrors: (passage) => parse(passage, true),
    isValid: (passage) => withTree(passage, false, () => true) ?? false,
  };
}
