// Packs what `npm run build` made into one .vsix for every platform: node scripts/package.mjs [OUT.vsix]
import { createVSIX } from "@vscode/vsce";
import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";

const MOST_BYTES = 4_000_000;

const { name, version, repository } = JSON.parse(readFileSync("package.json", "utf8"));
const packagePath = process.argv[2] ?? `${name}-${version}.vsix`;

// Packaging points the README's links at the web, so Open Manual gets a copy whose links stay in the package.
const manual = readFileSync("README.md", "utf8");
if (!existsSync("MANUAL.md") || readFileSync("MANUAL.md", "utf8") !== manual) writeFileSync("MANUAL.md", manual);

await createVSIX({
  packagePath,
  // Without a public repository the README's links stay relative, and lead to the copies inside the package.
  allowMissingRepository: true,
  rewriteRelativeLinks: repository !== undefined,
});

const { size } = statSync(packagePath);
if (size >= MOST_BYTES) {
  console.error(`${packagePath} has ${size} bytes; it must stay under ${MOST_BYTES}.`);
  process.exitCode = 1;
}
