// After an edit in a long function, parses only the statements round it, and keeps the rest of the last tree.
import { LRUCache } from "lru-cache";
import type { CudaParser } from "./parser";
import type { Passage } from "./spelling/passage";
import { childAt, type SyntaxNode } from "./tree";

/** Gives what `CudaParser.parse` would for a whole chunk. A tree is valid only until the next call. */
export type Reparse = (whole: Passage) => SyntaxNode | undefined;

interface Parsed {
  /** What the parser saw of each token. */
  readonly shown: readonly string[];
  readonly root: SyntaxNode;
}

/** The old tokens from `start` up to `end` were replaced by as many and `growth` more. */
interface Change {
  readonly start: number;
  readonly end: number;
  readonly growth: number;
}

const LEAST_TOKENS = 300;
/** The nodes for one token take about 150 bytes. */
const KEPT_TOKENS = 40_000;
const HEAD_TOKENS = 40;

function changeBetween(old: readonly string[], now: readonly string[]): Change {
  const shorter = Math.min(old.length, now.length);
  const growth = now.length - old.length;
  let start = 0;
  let end = old.length;
  while (start < shorter && old[start] === now[start]) start++;
  while (old.length - end < shorter - start && old[end - 1] === now[end - 1 + growth]) end--;
  return { start, end, growth };
}

function moveBy(node: SyntaxNode, growth: number): void {
  node.first += growth;
  node.last += growth;
  for (const child of node.children) moveBy(child, growth);
}

/** A `case` takes in the statements that follow it. */
function endsInCase({ type, children }: SyntaxNode): boolean {
  return type === "case_statement" || (type !== "compound_statement" && children.slice(-1).some(endsInCase));
}

export function createReparser(parser: CudaParser): Reparse {
  /** By their heads. Any tree would do as a start, since only what is the same in both texts is kept. */
  const trees = new LRUCache<string, Parsed>({ maxSize: KEPT_TOKENS, sizeCalculation: ({ shown }) => shown.length });

  /** A statement on each side is parsed too, since the change may join it: an `else`, or an `if` with no body. */
  function replaceStatements(block: SyntaxNode, { draft }: Passage, { start, end, growth }: Change): boolean {
    const { children, first, last } = block;
    const from = Math.max(
      0,
      children.findLastIndex((child) => child.last < start),
    );
    const next = children.findIndex((child) => child.first >= end);
    const to = next < 0 ? children.length : next + 1;
    const [before, after] = [children[from - 1], children[to]];
    // One token may be spelt as the end of one thing and the start of the next.
    const isCleanCut =
      (before ? before.last < children[from]!.first : draft.spelt[first] === "{") &&
      (after ? children[to - 1]!.last < after.first : draft.spelt[last + growth] === "}");
    if (!isCleanCut) return false;
    const root = parser.parse({
      draft,
      first: before ? children[from]!.first : first + 1,
      last: (after?.first ?? last) - 1 + growth,
      before: "void f(){",
      after: "}",
    });
    const statements = root?.children.length === 1 ? childAt(root.children[0], "body")?.children : undefined;
    if (!statements || statements.some(endsInCase)) return false;
    for (const child of children.slice(to)) moveBy(child, growth);
    children.splice(from, to - from, ...statements);
    return true;
  }

  /** Mends the innermost block round the change that allows it, and says whether one did. */
  function mend(node: SyntaxNode, whole: Passage, change: Change): boolean {
    const { children } = node;
    const inner = children.findIndex(({ first, last }) => first < change.start && last >= change.end);
    if (inner >= 0 && mend(children[inner]!, whole, change))
      for (const child of children.slice(inner + 1)) moveBy(child, change.growth);
    else if (node.type !== "compound_statement" || !replaceStatements(node, whole, change)) return false;
    node.last += change.growth;
    return true;
  }

  return (whole) => {
    const { spelt, hidden } = whole.draft;
    if (spelt.length < LEAST_TOKENS || whole.after) return parser.parse(whole);
    const shown = spelt.map((text, index) => (hidden[index] ? "" : text));
    const head = shown.slice(0, Math.min(HEAD_TOKENS, shown.indexOf("{"))).join(" ");
    const last = trees.get(head);
    const root = last && mend(last.root, whole, changeBetween(last.shown, shown)) ? last.root : parser.parse(whole);
    if (root) trees.set(head, { shown, root });
    return root;
  };
}
