import * as l10n from "@vscode/l10n";
import type { ComponentChildren, JSX } from "preact";
import { ActionButton } from "./Button";

interface WelcomeProps {
  readonly title: string;
  readonly text: string;
  readonly children?: ComponentChildren;
}

/** A page with nothing to show yet, which says what to do next. */
export function Welcome({ title, text, children }: WelcomeProps): JSX.Element {
  return (
    <div class="welcome stack">
      <svg class="emblem" viewBox="0 0 94 44" aria-hidden="true">
        {Array.from({ length: 8 }, (_, lane) => (
          <g key={lane}>
            <rect x={lane * 12 + 0.5} y="0.5" width="9" height="9" rx="2" />
            <path d={`M${lane * 12 + 5} 10C${lane * 12 + 5} 24 ${lane * 8 + 19} 20 ${lane * 8 + 19} 34`} />
          </g>
        ))}
        <rect x="14.5" y="34.5" width="65" height="9" rx="2" />
      </svg>
      <h1>{title}</h1>
      <p class="muted">{text}</p>
      {children && <div class="buttons">{children}</div>}
    </div>
  );
}

export function Untrusted(): JSX.Element {
  return (
    <Welcome
      title={l10n.t("This workspace is not trusted")}
      text={l10n.t(
        "Warpwise starts no program here, not even the compiler. Finding bugs and the warp view still work.",
      )}
    >
      <ActionButton action="manageTrust" isPrimary>
        {l10n.t("Manage workspace trust")}
      </ActionButton>
    </Welcome>
  );
}
