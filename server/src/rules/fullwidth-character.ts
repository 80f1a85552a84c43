import * as l10n from "@vscode/l10n";
import { textAt } from "../source/file";
import type { StrayCharacter } from "../syntax/unit";
import { useAscii } from "./fixes/characters";
import { program } from "./support/examples";
import { defineRule } from "./support/rule";

export const fullwidthCharacter = defineRule<StrayCharacter>({
  id: "fullwidth-character",
  group: "text",
  severity: "error",
  doc: () => ({
    summary: l10n.t("Code holds a full-width character, a curly quote or an invisible space."),
    why: l10n.t(
      "A Chinese input method, or code pasted from a web page, leaves characters that look like punctuation but are not. The compiler's message about them is hard to read.",
    ),
    limits: l10n.t("Comments and strings may hold anything. Code that an `#if` leaves out is not read."),
    bad: program("", "return 0；"),
    good: program("", "return 0;"),
  }),

  check: ({ unit }) => unit.strayCharacters,

  describe({ location, replacement }) {
    const character = textAt(location);
    const code = `U+${character.codePointAt(0)!.toString(16).toUpperCase().padStart(4, "0")}`;
    const message = replacement.trim()
      ? l10n.t(
          "The compiler does not accept {0} ({1}). Type {2} with the input method off.",
          character,
          code,
          replacement,
        )
      : l10n.t(
          "There is an invisible character here ({0}) that the compiler may not accept. Use an ordinary space.",
          code,
        );
    return { at: location, message, subject: String(location.start) };
  },

  fix: useAscii,
});
