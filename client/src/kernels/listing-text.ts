// The text of a listing's tab.
import * as l10n from "@vscode/l10n";
import path from "node:path";
import type { DeviceCodeRequest, Listing } from "../../../toolchain/api";

export interface ListingPart {
  readonly request: DeviceCodeRequest;
  readonly listing: Listing;
}

/** A path or a compiler's message may hold a line break. */
export function commentLine(text: string): string {
  return `// ${text.replace(/\s+/g, " ")}`;
}

function notesOn({ request: { file, header }, listing }: ListingPart): string[] {
  const name = path.basename(header ?? file);
  const origin = header ? [l10n.t("The code of {0}, as {1} compiles it.", name, path.basename(file))] : [];
  if (listing.sourceLines.some((line) => line !== null)) return origin;
  return [
    ...origin,
    l10n.t("The compiler made no GPU code from {0}.", name),
    l10n.t(
      "A template or an inline function has code only where it is used: in its own file, or in one that includes it.",
    ),
  ];
}

export function joinListings(parts: readonly ListingPart[]): Pick<Listing, "text" | "sourceLines"> {
  const noted = parts.map((part) => ({ notes: notesOn(part).map(commentLine), ...part.listing }));
  return {
    text: noted.flatMap(({ notes, text }) => [...notes, text]).join("\n"),
    sourceLines: noted.flatMap(({ notes, sourceLines }) => [...notes.map(() => null), ...sourceLines]),
  };
}

export function staleMark(failure: string | undefined): string {
  return commentLine(
    failure ? l10n.t("OUT OF DATE. {0}", failure) : l10n.t("OUT OF DATE. It is compiled again when the typing pauses."),
  );
}
