// Bundles the product into dist/. Name some bundles to build only those: node scripts/build.mjs cli server
// With --debug they keep their names and get source maps.
import { build } from "esbuild";
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { thirdPartyNotices } from "./notices.mjs";

const node = {
  platform: "node",
  target: "node20",
  format: "cjs",
  // Several libraries ship UMD builds whose requires a bundler cannot follow.
  mainFields: ["module", "main"],
  define: { "import.meta.url": "importMetaUrl" },
  banner: { js: 'var importMetaUrl = require("node:url").pathToFileURL(__filename).href;' },
};

const BUNDLES = {
  cli: { ...node, entryPoints: ["cli/main.ts"], outfile: "dist/cli.cjs" },
  server: { ...node, entryPoints: ["server/src/lsp/main.ts"], outfile: "dist/server.cjs" },
  extension: { ...node, entryPoints: ["client/src/extension.ts"], outfile: "dist/extension.cjs", external: ["vscode"] },
  launcher: { ...node, entryPoints: ["client/src/terminal/launcher.ts"], outfile: "dist/launcher.cjs" },
  webview: {
    platform: "browser",
    target: "es2022",
    entryPoints: ["client/webview/main.tsx"],
    outfile: "dist/webview.js",
  },
};

const WASM = ["web-tree-sitter/tree-sitter.wasm", "tree-sitter-cuda/tree-sitter-cuda.wasm"];

const { positionals: named, values } = parseArgs({ allowPositionals: true, options: { debug: { type: "boolean" } } });
const unknown = named.find((name) => !(name in BUNDLES));
if (unknown) throw new Error(`There is no bundle "${unknown}". Choose from: ${Object.keys(BUNDLES).join(", ")}.`);

mkdirSync("dist", { recursive: true });
const copied = WASM.map((file) => `node_modules/${file}`);
for (const file of copied) copyFileSync(file, path.join("dist", path.basename(file)));

/** One character beyond ASCII, as esbuild leaves in a regular expression, doubles a script's size in memory. */
function escapeToAscii(file) {
  const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  writeFileSync(file, readFileSync(file, "utf8").replace(/[\u0080-\uffff]/g, escaped));
}

const common = { bundle: true, minify: !values.debug, sourcemap: values.debug, metafile: true, logLevel: "warning" };
const names = named.length > 0 ? named : Object.keys(BUNDLES);
const results = await Promise.all(names.map((name) => build({ ...common, ...BUNDLES[name] })));
if (!values.debug) for (const name of names) escapeToAscii(BUNDLES[name].outfile);

if (named.length === 0) {
  const outputs = results.flatMap((result) => Object.values(result.metafile.outputs));
  const bundled = outputs.flatMap((output) => Object.keys(output.inputs));
  writeFileSync("dist/THIRD-PARTY-NOTICES.txt", thirdPartyNotices([...bundled, ...copied]));
}
