// Writes the licence of every library that ends up in dist/.
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";

const PACKAGE_FOLDER = /^.*node_modules\/(?:@[^/]+\/)?[^/]+/;

function notice(folder) {
  const { name, version, license } = JSON.parse(readFileSync(path.join(folder, "package.json"), "utf8"));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice|copying)/i.test(file));
  const texts = files.map((file) => readFileSync(path.join(folder, file), "utf8").trim());
  if (!license && texts.length === 0) throw new Error(`${name} is bundled but states no licence.`);
  return [`${name} ${version} (${license})`, ...texts].join("\n\n");
}

/** @param {string[]} files every file that was bundled or copied, with forward slashes */
export function thirdPartyNotices(files) {
  const folders = new Set(files.flatMap((file) => PACKAGE_FOLDER.exec(file) ?? []));
  const notices = new Set([...folders].map(notice).sort());
  return `${["Warpwise includes the following software.", ...notices].join(`\n\n${"-".repeat(80)}\n\n`)}\n`;
}
