import { existsSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { currentLanguage } from "./language";

/** The page that ships in the package, so that it can be read offline; in the current language if it exists in that. */
export function rulePageUri(rule: string, packageRoot: string): string {
  const folder = path.join(packageRoot, "docs", "rules");
  const translated = path.join(folder, currentLanguage(), `${rule}.md`);
  const isTranslated = currentLanguage() !== "en" && existsSync(translated);
  return pathToFileURL(isTranslated ? translated : path.join(folder, `${rule}.md`)).href;
}
