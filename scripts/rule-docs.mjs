// Writes docs/rules from the rules themselves, in English and in each language that has a bundle in l10n/.
// With --check it writes nothing, and fails if a page is stale.
import { build } from "esbuild";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";

const root = path.dirname(path.dirname(fileURLToPath(import.meta.url)));
const { values } = parseArgs({ options: { check: { type: "boolean" } } });

async function loadRules() {
  const contents = `export { config } from "@vscode/l10n"; export * from "./index"; export * from "./page";`;
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: path.join(root, "server", "src", "rules") },
    bundle: true,
    platform: "node",
    write: false,
  });
  const module = { exports: {} };
  new Function("module", "require", outputFiles[0].text)(module, createRequire(import.meta.url));
  return module.exports;
}

const { config, RULES, rulePage, ruleIndexPage } = await loadRules();

/** Gives the files of the folder that were not as they should be. */
function refresh(folder) {
  const pages = new Map([
    ["README.md", ruleIndexPage(RULES)],
    ...RULES.map((rule) => [`${rule.id}.md`, rulePage(rule)]),
  ]);
  const present = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith(".md")) : [];
  const stale = [...new Set([...pages.keys(), ...present])].filter(
    (name) => !present.includes(name) || readFileSync(path.join(folder, name), "utf8") !== pages.get(name),
  );
  for (const name of values.check ? [] : stale) {
    mkdirSync(folder, { recursive: true });
    if (pages.has(name)) writeFileSync(path.join(folder, name), pages.get(name));
    else rmSync(path.join(folder, name));
  }
  return stale.map((name) => path.relative(root, path.join(folder, name)));
}

const stale = refresh(path.join(root, "docs", "rules"));
const chinese = path.join(root, "l10n", "bundle.l10n.zh-cn.json");
if (existsSync(chinese)) {
  config({ contents: readFileSync(chinese, "utf8") });
  stale.push(...refresh(path.join(root, "docs", "rules", "zh-cn")));
}

if (!values.check) console.log(`${stale.length} pages changed.`);
else if (stale.length > 0) {
  console.error(`These pages are stale. Run: npm run docs:rules\n${stale.join("\n")}`);
  process.exitCode = 1;
}
