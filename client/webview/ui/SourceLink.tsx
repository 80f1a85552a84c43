import * as l10n from "@vscode/l10n";
import type { JSX } from "preact";
import type { SourcePlace } from "../../src/panel/protocol";
import { send } from "../host";

/** The last part of a Linux or Windows path. */
export function baseName(file: string): string {
  return file.split(/[\\/]/).at(-1) ?? file;
}

export function placeText({ file, line }: SourcePlace): string {
  return `${baseName(file)}:${line}`;
}

export function openSource({ file, line, column }: SourcePlace): void {
  send({ type: "openSource", place: { file, line, column } });
}

export function SourceLink({ place }: { readonly place: SourcePlace }): JSX.Element {
  return (
    <button
      class="link"
      title={l10n.t("Go to line {0} of {1}", place.line, place.file)}
      onClick={() => openSource(place)}
    >
      {placeText(place)}
    </button>
  );
}
