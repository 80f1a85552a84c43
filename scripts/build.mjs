// Bundles the product into dist/. Name some bundles to build only those: node scripts/build.mjs cli server
import { build } from "esbuild";
import { copyFileSync, mkdirSync } from "node:fs";
import path from "node:path";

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
  webview: { platform: "browser", target: "es2022", entryPoints: ["client/webview/main.tsx"], outfile: "dist/webview.js" },
};

const WASM = ["web-tree-sitter/tree-sitter.wasm", "tree-sitter-cuda/tree-sitter-cuda.wasm"];

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BUNDLES);
mkdirSync("dist", { recursive: true });
for (const file of WASM) copyFileSync(path.join("node_modules", file), path.join("dist", path.basename(file)));
await Promise.all(names.map((name) => build({ bundle: true, minify: true, logLevel: "warning", ...BUNDLES[name] })));
