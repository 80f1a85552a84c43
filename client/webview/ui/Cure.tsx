import * as l10n from "@vscode/l10n";
import type { JSX } from "preact";
import { Command } from "./Command";

interface CureProps {
  readonly cure?: string;
  readonly command?: string;
  /** A tool's own words. */
  readonly detail?: string;
}

/** What to do about a problem. */
export function Cure({ cure, command, detail }: CureProps): JSX.Element {
  return (
    <>
      {cure && <p>{cure}</p>}
      {command && <Command text={command} />}
      {detail && (
        <details>
          <summary>{l10n.t("What the tool said")}</summary>
          <pre class="detail" tabIndex={0}>
            {detail}
          </pre>
        </details>
      )}
    </>
  );
}
