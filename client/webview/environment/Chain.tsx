import * as l10n from "@vscode/l10n";
import type { JSX } from "preact";
import { compareVersions, type ChainLink, type CheckStatus, type DoctorReport } from "../../../toolchain/api";
import { Icon } from "../ui/Icon";
import { ToneIcon } from "../ui/Notice";
import { Section } from "../ui/Section";

function fitLabel(fit: CheckStatus): string {
  return {
    ok: l10n.t("fits"),
    warn: l10n.t("fits in part"),
    fail: l10n.t("does not fit"),
    skip: l10n.t("not checked"),
  }[fit];
}

function Link({ link: { title, status, value, note, fit } }: { readonly link: ChainLink }): JSX.Element {
  return (
    <li>
      {fit && (
        <div class={`joint ${fit}`}>
          <Icon name="down" />
          {fitLabel(fit)}
        </div>
      )}
      <div class={`link-box ${status}`}>
        <ToneIcon tone={status} />
        <span class="muted">{title}</span>
        <strong>{value}</strong>
        {note && <span class="muted note">{note}</span>}
      </div>
    </li>
  );
}

/** The installed toolkits in order of version, with the driver's ceiling drawn across them. */
function Ceiling({ ceiling, toolkits }: { readonly ceiling: string } & Pick<DoctorReport, "toolkits">): JSX.Element {
  const steps = (isAbove: boolean): JSX.Element[] =>
    toolkits
      .filter(({ version }) => compareVersions(version, ceiling) > 0 === isAbove)
      .toSorted((a, b) => compareVersions(b.version, a.version))
      .map(({ root, version, selected }) => (
        <li key={root} class={isAbove ? "above" : "below"}>
          {l10n.t("Toolkit {0}", version)}
          {selected && <span class="tag">{l10n.t("in use")}</span>}
          {isAbove && <span class="muted">{l10n.t("newer than the driver")}</span>}
        </li>
      ));
  return (
    <figure class="ceiling">
      <ul>
        {steps(true)}
        <li class="limit">{l10n.t("The driver's ceiling: CUDA {0}", ceiling)}</li>
        {steps(false)}
        {toolkits.length === 0 && <li class="muted">{l10n.t("No toolkit is installed")}</li>}
      </ul>
      <figcaption class="muted">
        {l10n.t(
          'The "CUDA Version" that nvidia-smi prints is this ceiling: the newest CUDA that the driver supports. It is not the toolkit that is installed.',
        )}
      </figcaption>
    </figure>
  );
}

export function Chain({ report: { chain, driver, toolkits } }: { readonly report: DoctorReport }): JSX.Element {
  return (
    <Section id="chain" title={l10n.t("How it fits together")} isWide>
      <ol class="chain">
        {chain.map((link) => (
          <Link key={link.id} link={link} />
        ))}
      </ol>
      {driver?.cudaCeiling && <Ceiling ceiling={driver.cudaCeiling} toolkits={toolkits} />}
    </Section>
  );
}
