import * as l10n from "@vscode/l10n";
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";

export type Language = "en" | "zh-cn";

/** Reads a BCP 47 tag or a POSIX locale name. Undefined where Warpwise does not speak that language. */
export function languageOfLocale(locale: string): Language | undefined {
  const tag = locale
    .toLowerCase()
    .replace(/[.@].*/, "")
    .replaceAll("_", "-");
  if (/^zh($|-(cn|sg|hans)\b)/.test(tag)) return "zh-cn";
  return /^(en\b|c$|posix$)/.test(tag) ? "en" : undefined;
}

export function languageOfSystem(environment: NodeJS.ProcessEnv, platform: NodeJS.Platform): Language {
  const named = environment.LC_ALL || environment.LC_MESSAGES || environment.LANG;
  const locale = named || (platform === "linux" ? "C" : Intl.DateTimeFormat().resolvedOptions().locale);
  return languageOfLocale(locale) ?? "en";
}

let current: Language = "en";

/** Makes every later `l10n.t` of this thread speak `language`. */
export function useLanguage(language: Language, packageRoot: string): void {
  const bundle = path.join(packageRoot, "l10n", `bundle.l10n.${language}.json`);
  l10n.config({ contents: language !== "en" && existsSync(bundle) ? readFileSync(bundle, "utf8") : {} });
  current = language;
}

export function currentLanguage(): Language {
  return current;
}
