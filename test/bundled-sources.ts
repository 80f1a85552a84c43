// Each test file runs in a process of its own. There vitest would fetch and wrap the sources module by module, which
// takes longer than most files' tests. So they are bundled once for each run, and Node imports that by itself.
import { build } from "esbuild";
import { readdirSync, readFileSync, rmSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import type { Plugin } from "vitest/config";
import type { TestProject } from "vitest/node";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const OUTPUT = path.join(ROOT, ".vscode-test", "sources");
const SOURCE = /^(server|toolchain|cli|client)[\\/]/;
const IMPORT = /^(?:import|export) (?!type )[^;]*? from "(.*)";|\bimport\("(.*?)"\)/gm;

export const BUNDLED = /\.vscode-test\/sources\//;

/** From the root, with no extension. Undefined for any module but the product's. */
function sourceNamed(specifier: string, importer: string) {
  const module = path.relative(ROOT, path.resolve(path.dirname(importer), specifier));
  return specifier.startsWith("../") && SOURCE.test(module) ? module : undefined;
}

export const bundledSources: Plugin = {
  name: "bundled-sources",
  enforce: "pre",
  resolveId(specifier, importer) {
    const source = importer && sourceNamed(specifier, importer);
    return source && `${path.join(OUTPUT, source).replaceAll("\\", "/")}.mjs`;
  },
};

/** The tests in `vscode` import modules that need the editor. */
function importedSources() {
  const names = readdirSync(path.join(ROOT, "test"), { recursive: true, encoding: "utf8" });
  const files = names.filter((name) => /^(?!vscode).*\.tsx?$/.test(name)).map((name) => path.join(ROOT, "test", name));
  return files.flatMap((file) =>
    [...readFileSync(file, "utf8").matchAll(IMPORT)].flatMap(([, from, late]) => sourceNamed(from ?? late, file) ?? []),
  );
}

async function bundle() {
  rmSync(OUTPUT, { recursive: true, force: true });
  await build({
    absWorkingDir: ROOT,
    entryPoints: [...new Set(importedSources())].map((source) => ({ in: `./${source}`, out: source })),
    outdir: OUTPUT,
    outExtension: { ".js": ".mjs" },
    bundle: true,
    // One copy of each module, however many ways lead to it.
    splitting: true,
    format: "esm",
    platform: "node",
    mainFields: ["module", "main"],
    // The tests set the language in the first, and the second finds its wasm beside itself.
    external: ["@vscode/l10n", "web-tree-sitter"],
    define: { __dirname: JSON.stringify(path.join(ROOT, "dist")), __filename: "import.meta.filename" },
    banner: {
      js: 'import { createRequire as requireAt } from "node:module"; const require = requireAt(import.meta.url);',
    },
    sourcemap: true,
    logLevel: "warning",
  });
}

export async function setup(project: TestProject) {
  project.onTestsRerun(bundle);
  await bundle();
}
