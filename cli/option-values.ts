// Readers of a flag's value that several commands share.
import * as l10n from "@vscode/l10n";

/** For a flag that may be repeated. */
export function collect(value: string, earlier: readonly string[] = []): string[] {
  return [...earlier, value];
}

/** A whole number from `least` up, or an error that names the flag. */
export function wholeNumber(flag: string, least: number): (text: string) => number {
  return (text) => {
    if (/^\d{1,15}$/.test(text) && Number(text) >= least) return Number(text);
    throw new Error(l10n.t("{0} needs a whole number of at least {1}, not '{2}'.", flag, least, text));
  };
}
