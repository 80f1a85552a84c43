// Bundles the product into dist/. Name some bundles to build only those: node scripts/build.mjs cli server
// With --debug they keep their names and get source maps.
import { build } from "esbuild";
import { execaNode } from "execa";
import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { thirdPartyNotices } from "./notices.mjs";
import { throughDoors } from "./through-doors.mjs";

const node = {
  platform: "node",
  target: "node20",
  format: "cjs",
  outExtension: { ".js": ".cjs" },
  // Several libraries ship UMD builds whose requires a bundler cannot follow.
  mainFields: ["module", "main"],
  // An import() would start Node's module loader, which is slow to load and out of reach of a vm.Script.
  supported: { "dynamic-import": false },
  // Its ES build hides `require` behind a variable of that name.
  alias: { "web-tree-sitter": "./node_modules/web-tree-sitter/tree-sitter.cjs" },
  define: { "import.meta.url": "importMetaUrl" },
  banner: { js: 'var importMetaUrl = require("node:url").pathToFileURL(__filename).href;' },
};

const BUNDLES = {
  cli: { ...node, entryPoints: { cli: "cli/start.ts", program: "cli/main.ts" } },
  server: { ...node, entryPoints: { server: "server/src/lsp/main.ts" } },
  extension: { ...node, entryPoints: { extension: "client/src/extension.ts" }, external: ["vscode"] },
  launcher: { ...node, entryPoints: { launcher: "client/src/terminal/launcher.ts" } },
  webview: { platform: "browser", target: "es2022", entryPoints: { webview: "client/webview/main.tsx" } },
};

const WASM = [
  "web-tree-sitter/tree-sitter.wasm",
  "tree-sitter-cuda/tree-sitter-cuda.wasm",
  "tree-sitter-python/tree-sitter-python.wasm",
];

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

const names = named.length > 0 ? named : Object.keys(BUNDLES);
// V8 tells stale bytecode only by the length of its source.
if (names.includes("cli"))
  for (const file of readdirSync("dist")) if (file.endsWith(".bytecode")) rmSync(`dist/${file}`, { force: true });

const common = { bundle: true, outdir: "dist", metafile: true, logLevel: "warning", plugins: [throughDoors] };
const style = { minify: !values.debug, sourcemap: values.debug };
const results = await Promise.all(names.map((name) => build({ ...common, ...style, ...BUNDLES[name] })));
const outputs = results.flatMap((result) => Object.entries(result.metafile.outputs));
for (const [file] of outputs) if (file.endsWith("js")) escapeToAscii(file);

// The examples have bugs on purpose, so their check fails.
if (names.includes("cli"))
  await execaNode("scripts/bytecode.mjs", ["check", "examples", "templates"], { reject: false, ipc: false });

if (named.length === 0) {
  const bundled = outputs.flatMap(([, output]) => Object.keys(output.inputs));
  writeFileSync("dist/THIRD-PARTY-NOTICES.txt", thirdPartyNotices([...bundled, ...copied]));
}
