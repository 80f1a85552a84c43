// Finds the texts that the product translates, and compares them with a bundle of translations.
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import ts from "typescript";

const SOURCE_FOLDERS = ["server", "toolchain", "client", "cli"];
export const CHINESE_BUNDLE = "l10n/bundle.l10n.zh-cn.json";

/**
 * Every use of `l10n.t` in one file. `text` is undefined where the first argument is not a literal.
 * @returns {{ place: string, text: string | undefined, argumentCount: number, isAtLoad: boolean }[]}
 */
export function callsIn(file, source) {
  const tree = ts.createSourceFile(file, source, ts.ScriptTarget.Latest, true);
  const calls = [];
  const visit = (node) => {
    if (ts.isPropertyAccessExpression(node) && /(^|\.)l10n\.t$/.test(node.getText())) {
      const isCalled = ts.isCallExpression(node.parent) && node.parent.expression === node;
      const [first, ...rest] = isCalled ? node.parent.arguments : [];
      calls.push({
        place: `${file}:${tree.getLineAndCharacterOfPosition(node.getStart()).line + 1}`,
        text: first && ts.isStringLiteralLike(first) ? first.text : undefined,
        argumentCount: rest.some(ts.isSpreadElement) ? Infinity : rest.length,
        isAtLoad: !ts.findAncestor(node, (outer) => ts.isFunctionLike(outer) || ts.isClassLike(outer)),
      });
    }
    ts.forEachChild(node, visit);
  };
  visit(tree);
  return calls;
}

export function callsInProduct() {
  return SOURCE_FOLDERS.flatMap((folder) =>
    readdirSync(folder, { recursive: true }).map((name) => path.join(folder, name)),
  )
    .filter((file) => /\.tsx?$/.test(file))
    .map((file) => file.replaceAll(path.sep, "/"))
    .sort()
    .flatMap((file) => {
      const source = readFileSync(file, "utf8");
      return source.includes("l10n") ? callsIn(file, source) : [];
    });
}

function placeholdersOf(text) {
  return [...new Set(text.match(/\{\d+\}/g))].sort();
}

/** What is wrong with the calls and their translations. Each list is empty when all is well. */
export function compare(calls, bundle) {
  const literal = calls.filter((call) => call.text !== undefined);
  const used = new Set(literal.map((call) => call.text));
  const describe = (call) => `${call.place} ${JSON.stringify(call.text)}`;
  const lacksArgument = (call) =>
    placeholdersOf(call.text).some((name) => Number(name.slice(1, -1)) >= call.argumentCount);
  return {
    notLiteral: calls.filter((call) => call.text === undefined).map((call) => call.place),
    atLoad: literal.filter((call) => call.isAtLoad).map(describe),
    lackingArguments: literal.filter(lacksArgument).map(describe),
    untranslated: literal.filter((call) => !bundle[call.text]).map(describe),
    unused: Object.keys(bundle).filter((text) => !used.has(text)),
    otherPlaceholders: Object.keys(bundle).filter(
      (text) => bundle[text] && String(placeholdersOf(text)) !== String(placeholdersOf(bundle[text])),
    ),
  };
}
