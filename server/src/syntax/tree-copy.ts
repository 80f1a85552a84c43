// Copies a tree out of tree-sitter's memory, with tokens in place of offsets.
import type { Language, Tree } from "web-tree-sitter";
import { LIMITS, LimitError } from "../source/limits";
import { regroup } from "./precedence";
import type { SyntaxNode } from "./tree";

/** `ends` holds the offset after each token. */
export type TreeCopier = (tree: Tree, ends: Int32Array, firstToken: number) => SyntaxNode;

const LEAVES = new Set(["identifier", "number_literal", "field_identifier", "primitive_type"]);

/**
 * The functions behind web-tree-sitter's `TreeCursor`. They take a tree's address, and work on the cursor that was
 * made last. The class copies its cursor in and out around each call, which takes longer than the calls do.
 */
type Cursor = Record<
  "toFirstChild" | "toNextSibling" | "toParent" | "typeId" | "fieldId" | "isMissing" | "start" | "free",
  (tree: number) => number
>;

function cursorOf(runtime: object): Cursor {
  const exported = (name: string): ((tree: number) => number) => {
    const found: unknown = Reflect.get(runtime, `_ts_tree_cursor_${name}_wasm`);
    if (typeof found !== "function") throw new Error(`web-tree-sitter no longer exports the cursor's ${name}.`);
    return found as (tree: number) => number;
  };
  return {
    toFirstChild: exported("goto_first_child"),
    toNextSibling: exported("goto_next_sibling"),
    toParent: exported("goto_parent"),
    typeId: exported("current_node_type_id"),
    fieldId: exported("current_field_id"),
    isMissing: exported("current_node_is_missing"),
    start: exported("start_index"),
    free: exported("delete"),
  };
}

export function createTreeCopier(runtime: object, language: Language): TreeCopier {
  const cursor = cursorOf(runtime);
  const { types, fields } = language;
  const isAnonymous = Array.from(types, (_, id) => !language.nodeTypeIsNamed(id));
  const isLeaf = Array.from(types, (type) => LEAVES.has(type));

  function copy(tree: number, hasError: boolean, ends: Int32Array, firstToken: number): SyntaxNode {
    const root: SyntaxNode = { type: "root", field: "", first: -1, last: -1, children: [], hasError };
    const ancestors = [root];
    let token = 0;

    // Each question is a call into wasm, so only leaves are asked where they are.
    function passLeaf(node: SyntaxNode): void {
      if (hasError && cursor.isMissing(tree)) node.hasError = true;
      else for (const offset = cursor.start(tree); token < ends.length - 1 && ends[token]! <= offset;) token++;
      node.last = firstToken + token;
      if (node.first < 0) node.first = node.last;
    }

    if (!cursor.toFirstChild(tree)) return root;
    for (;;) {
      const parent = ancestors[ancestors.length - 1]!;
      const id = cursor.typeId(tree);
      if (isAnonymous[id]) passLeaf(parent);
      else {
        const type = types[id] ?? "ERROR";
        const field = fields[cursor.fieldId(tree)] ?? "";
        const node: SyntaxNode = { type, field, first: -1, last: -1, children: [], hasError: type === "ERROR" };
        parent.children.push(node);
        if (!isLeaf[id] && cursor.toFirstChild(tree)) {
          if (ancestors.push(node) > LIMITS.syntaxDepth) throw new LimitError("syntaxDepth");
          continue;
        }
        passLeaf(node);
        passUp(node, parent);
      }
      while (!cursor.toNextSibling(tree)) {
        const finished = ancestors.pop()!;
        if (finished === root) return root;
        cursor.toParent(tree);
        const outer = ancestors[ancestors.length - 1]!;
        outer.children[outer.children.length - 1] = regroup(finished);
        passUp(finished, outer);
      }
    }
  }

  return (tree, ends, firstToken) => {
    const address = Reflect.get(tree, 0) as number;
    const { rootNode } = tree;
    const { hasError } = rootNode;
    rootNode.walk();
    try {
      return copy(address, hasError, ends, firstToken);
    } finally {
      cursor.free(address);
    }
  };
}

function passUp(node: SyntaxNode, parent: SyntaxNode): void {
  if (parent.first < 0) parent.first = node.first;
  parent.last = node.last;
  parent.hasError ||= node.hasError;
}
