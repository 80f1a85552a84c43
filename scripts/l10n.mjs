// Brings the Chinese bundle in line with the source: drops the texts that are no longer used, puts the others in the
// order of the source, and lists what is left to do by hand.
import { readFileSync, writeFileSync } from "node:fs";
import { callsInProduct, CHINESE_BUNDLE, compare } from "./texts.mjs";

const HEADINGS = {
  notLiteral: "The first argument of l10n.t is not a string literal",
  atLoad: "l10n.t is called as the module loads, before the language is known",
  lackingArguments: "A placeholder has no argument",
  untranslated: `Not translated in ${CHINESE_BUNDLE}`,
  otherPlaceholders: "The translation has other placeholders than the English",
};

const calls = callsInProduct();
const bundle = JSON.parse(readFileSync(CHINESE_BUNDLE, "utf8"));
const { unused, ...problems } = compare(calls, bundle);

const kept = Object.fromEntries(calls.flatMap(({ text }) => (bundle[text] ? [[text, bundle[text]]] : [])));
writeFileSync(CHINESE_BUNDLE, `${JSON.stringify(kept, undefined, 2)}\n`);

// A reworded text's old translation is the best start for its new one, so it is shown as it goes.
for (const text of unused) console.log(`Dropped ${JSON.stringify(text)}: ${JSON.stringify(bundle[text])}`);
for (const [kind, lines] of Object.entries(problems)) {
  if (lines.length === 0) continue;
  console.log(`\n${HEADINGS[kind]}:\n${lines.map((line) => `  ${line}`).join("\n")}`);
  process.exitCode = 1;
}
console.log(`\n${Object.keys(kept).length} texts are translated.`);
