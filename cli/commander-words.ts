// commander words its help and its errors in English. This puts them in the user's language.
import * as l10n from "@vscode/l10n";
import type { HelpConfiguration, Option } from "commander";
import { widthOf } from "./terminal";

export function translatedHelp(): HelpConfiguration {
  const titles: Record<string, string> = {
    "Usage:": l10n.t("Usage:"),
    "Arguments:": l10n.t("Arguments:"),
    "Options:": l10n.t("Options:"),
    "Global Options:": l10n.t("Global options:"),
    "Commands:": l10n.t("Commands:"),
  };
  return {
    styleTitle: (title) => titles[title] ?? title,
    optionDescription: describeOption,
    displayWidth: widthOf,
  };
}

function describeOption({ description, argChoices, defaultValue }: Option): string {
  const choices = argChoices?.join(", ");
  if (typeof defaultValue !== "string" && typeof defaultValue !== "number")
    return choices ? l10n.t("{0} (one of {1})", description, choices) : description;
  return choices
    ? l10n.t("{0} (one of {1}; {2} by default)", description, choices, defaultValue)
    : l10n.t("{0} ({1} by default)", description, defaultValue);
}

/** An error that is not among these is passed on as it is. */
export function translateUsageError(text: string): string {
  return text
    .replace(/^error: /, "warpwise: ")
    .replace(/unknown option '(.*)'/, (_, flag: string) => l10n.t("Unknown option '{0}'.", flag))
    .replace(/unknown command '(.*)'/, (_, name: string) => l10n.t("Unknown command '{0}'.", name))
    .replace(/missing required argument '(.*)'/, (_, name: string) => l10n.t("The argument '{0}' is missing.", name))
    .replace(/required option '(.*)' not specified/, (_, flag: string) => l10n.t("The option '{0}' is required.", flag))
    .replace(/option '(.*)' argument missing/, (_, flag: string) => l10n.t("The option '{0}' needs a value.", flag))
    .replace(
      /option '(.*)' argument '(.*)' is invalid\. Allowed choices are (.*)\./,
      (_, flag: string, given: string, choices: string) =>
        l10n.t("The option '{0}' cannot be '{1}'. Choose from: {2}.", flag, given, choices),
    )
    .replace(/option '(.*)' argument '(.*)' is invalid\. (.*)/, (_, flag: string, given: string, reason: string) =>
      l10n.t("The option '{0}' cannot be '{1}'. {2}", flag, given, reason),
    )
    .replace(/option '(.*)' cannot be used with option '(.*)'/, (_, flag: string, other: string) =>
      l10n.t("The option '{0}' cannot be used with '{1}'.", flag, other),
    )
    .replace(/too many arguments.* Expected (\d+) arguments? but got (\d+)\./, (_, most: string, given: string) =>
      l10n.t("There are too many arguments: the command takes {0}, and was given {1}.", most, given),
    )
    .replace(/\(Did you mean (?:one of )?(.*)\?\)/, (_, names: string) => l10n.t("Did you mean {0}?", names));
}
