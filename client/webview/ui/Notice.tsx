import * as l10n from "@vscode/l10n";
import type { ComponentChildren, JSX } from "preact";
import { Icon } from "./Icon";

export type Tone = "ok" | "warn" | "fail" | "info" | "skip" | "advice" | "busy";

function toneLabel(tone: Tone): string {
  switch (tone) {
    case "ok":
      return l10n.t("OK");
    case "warn":
      return l10n.t("Warning");
    case "fail":
      return l10n.t("Failed");
    case "info":
      return l10n.t("Note");
    case "skip":
      return l10n.t("Not checked");
    case "advice":
      return l10n.t("Advice");
    case "busy":
      return l10n.t("Working");
  }
}

export function ToneIcon({ tone }: { readonly tone: Tone }): JSX.Element {
  return <Icon name={tone} label={toneLabel(tone)} />;
}

interface NoticeProps {
  readonly tone: Tone;
  readonly title: ComponentChildren;
  /** Framed: for the one thing on a page that the user should read first. */
  readonly isBoxed?: boolean;
  readonly children?: ComponentChildren;
}

/** A whole paragraph in bold is hard to read. */
const LONGEST_HEADLINE = 90;

export function Notice({ tone, title, isBoxed, children }: NoticeProps): JSX.Element {
  const isShort = typeof title === "string" && title.length <= LONGEST_HEADLINE;
  return (
    <div class={`notice ${tone}${isBoxed ? " boxed" : ""}`}>
      <ToneIcon tone={tone} />
      <div class="notice-body">
        <div class={isBoxed && isShort ? "headline" : undefined}>{title}</div>
        {children}
      </div>
    </div>
  );
}
