import * as l10n from "@vscode/l10n";
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { send } from "../host";
import { IconButton } from "./Button";

const CONFIRMATION_MS = 1500;

/** A command, ready to copy. The page never runs it. */
export function Command({ text }: { readonly text: string }): JSX.Element {
  const [isCopied, setCopied] = useState(false);
  useEffect(() => {
    if (!isCopied) return;
    const timer = setTimeout(() => setCopied(false), CONFIRMATION_MS);
    return () => clearTimeout(timer);
  }, [isCopied]);
  const copy = (): void => {
    send({ type: "copy", text });
    setCopied(true);
  };
  return (
    <div class="command">
      <pre>{text}</pre>
      <IconButton
        icon={isCopied ? "tick" : "copy"}
        label={isCopied ? l10n.t("Copied") : l10n.t("Copy")}
        onClick={copy}
      />
    </div>
  );
}
