import * as l10n from "@vscode/l10n";
import type { ComponentChildren, JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Action } from "../../src/panel/protocol";
import { act, send } from "../host";
import { Icon, type IconName } from "./Icon";

interface ActionButtonProps {
  readonly action: Action;
  readonly icon?: IconName;
  readonly isPrimary?: boolean;
  readonly isDisabled?: boolean;
  readonly hint?: string;
  readonly children: ComponentChildren;
}

export function ActionButton({ action, icon, isPrimary, isDisabled, hint, children }: ActionButtonProps): JSX.Element {
  return (
    <button
      class={isPrimary ? "button primary" : "button"}
      title={hint}
      disabled={isDisabled}
      onClick={() => act(action)}
    >
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
}

interface IconButtonProps {
  readonly icon: IconName;
  readonly label: string;
  readonly isPressed?: boolean;
  readonly onClick: () => void;
}

export function IconButton({ icon, label, isPressed, onClick }: IconButtonProps): JSX.Element {
  return (
    <button class="icon-button" title={label} aria-label={label} aria-pressed={isPressed} onClick={onClick}>
      <Icon name={icon} />
    </button>
  );
}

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
