import * as l10n from "@vscode/l10n";
import type { JSX } from "preact";
import type { DoctorReport, VariableEntry } from "../../../toolchain/api";
import { ActionButton } from "../ui/Button";
import { Icon } from "../ui/Icon";
import { Section } from "../ui/Section";

function target({ state, version, root }: VariableEntry): string {
  switch (state) {
    case "unset":
      return l10n.t("not set");
    case "other":
      return l10n.t("no toolkit");
    case "dangling":
      return l10n.t("missing folder");
    case "toolkit":
      return version ? `CUDA ${version}` : (root ?? "CUDA");
  }
}

export function Toolkits({ report: { toolkits, variables } }: { readonly report: DoctorReport }): JSX.Element {
  return (
    <Section id="toolkits" title={l10n.t("Toolkits and paths")} aside={toolkits.length}>
      {toolkits.length === 0 && <p class="muted">{l10n.t("No toolkit is installed")}</p>}
      <ul class="rows">
        {toolkits.map(({ root, version, selected }) => (
          <li key={root}>
            <strong>CUDA {version}</strong>
            {selected && <span class="tag">{l10n.t("in use")}</span>}
            <code class="path">{root}</code>
          </li>
        ))}
        {variables.map((variable) => (
          <li key={variable.name}>
            <code>{variable.name}</code>
            <span class={variable.state === "unset" || variable.state === "other" ? "muted" : "with-icon"}>
              {variable.state === "dangling" && <Icon name="warn" />}
              {variable.state === "toolkit" ? `→ ${target(variable)}` : target(variable)}
            </span>
            {variable.value && <code class="path">{variable.value}</code>}
          </li>
        ))}
      </ul>
      {toolkits.length > 1 && (
        <div class="buttons">
          <ActionButton action="selectToolkit">{l10n.t("Choose a toolkit")}</ActionButton>
        </div>
      )}
    </Section>
  );
}
