// The floor for a whole repository: parses each file named on standard input, and visits every node.
import { readFileSync } from "node:fs";
import { Language, Parser } from "web-tree-sitter";

await Parser.init();
const grammar = readFileSync(new URL("../dist/tree-sitter-cuda.wasm", import.meta.url));
const parser = new Parser().setLanguage(await Language.load(grammar));

const nodesByType = new Map();
for (const file of readFileSync(0, "utf8").split("\n")) {
  const tree = parser.parse(readFileSync(file, "utf8"));
  const cursor = tree.walk();
  for (let isDone = false; !isDone;) {
    const type = cursor.nodeType;
    nodesByType.set(type, (nodesByType.get(type) ?? 0) + 1);
    if (!cursor.gotoFirstChild()) while (!isDone && !cursor.gotoNextSibling()) isDone = !cursor.gotoParent();
  }
  cursor.delete();
  tree.delete();
}
