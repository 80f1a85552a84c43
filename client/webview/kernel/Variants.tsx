// A sweep's variants: a bar for each that was timed, the fastest first, and why each other was set aside.
import * as l10n from "@vscode/l10n";
import type { JSX } from "preact";
import {
  describeChoices,
  describeTiming,
  formatDuration,
  variantStatusLabel,
  type TunedVariant,
  type Tuning,
} from "../../../toolchain/api";
import { Bar } from "../ui/Figures";
import { Notice } from "../ui/Notice";
import { Section } from "../ui/Section";
import { useCapped } from "../ui/useCapped";

const FIRST_BARS = 10;
const FIRST_OTHERS = 5;

function Chart({
  timed,
  start,
  isStale,
}: {
  readonly timed: readonly TunedVariant[];
  readonly start: TunedVariant;
  readonly isStale: boolean;
}): JSX.Element {
  const [fastest, more] = useCapped(timed, FIRST_BARS);
  // The code as it stands is what the others are measured against, so it is always in sight.
  const shown = fastest.includes(start) || !timed.includes(start) ? fastest : [...fastest, start];
  const longest = shown.at(-1)!.timing!.medianNs;
  return (
    <>
      <ol class="variant-chart" aria-label={l10n.t("Time of each variant")}>
        {shown.map((variant) => (
          <li key={describeChoices(variant)} title={describeTiming(variant.timing!)}>
            <span>
              <code>{describeChoices(variant)}</code>{" "}
              {variant === start && <span class="tag">{isStale ? l10n.t("before") : l10n.t("now")}</span>}
            </span>
            <Bar
              fraction={variant.timing!.medianNs / longest}
              paint={variant === timed[0] ? "kernel" : variant === start ? "host" : "used"}
            />
            <span class="time">
              {formatDuration(variant.timing!.medianNs)}{" "}
              <span class="muted spread">± {formatDuration(variant.timing!.spreadNs)}</span>
            </span>
          </li>
        ))}
      </ol>
      {more}
    </>
  );
}

export function Variants({
  tuning: { variants },
  isStale,
}: {
  readonly tuning: Tuning;
  readonly isStale: boolean;
}): JSX.Element {
  const isTimed = ({ status, timing }: TunedVariant): boolean => status === "right" && timing !== undefined;
  const timed = variants.filter(isTimed).sort((a, b) => a.timing!.medianNs - b.timing!.medianNs);
  const others = variants.filter((variant) => !isTimed(variant) && variant.status !== "waiting");
  const [shown, more] = useCapped(
    others.toSorted((a, b) => Number(a.status === "dropped") - Number(b.status === "dropped")),
    FIRST_OTHERS,
  );
  return (
    <>
      {timed.length > 0 && (
        <Section id="kernel-variants" title={l10n.t("Time of each variant")} aside={timed.length} isWide>
          <Chart timed={timed} start={variants[0]!} isStale={isStale} />
        </Section>
      )}
      {others.length > 0 && (
        <Section
          id="kernel-others"
          title={timed.length > 0 ? l10n.t("Set aside") : l10n.t("Variants")}
          aside={others.length}
          isWide
        >
          {shown.map((variant) => (
            <Notice
              key={describeChoices(variant)}
              tone={variant.status === "right" ? "ok" : variant.status === "dropped" ? "skip" : "fail"}
              title={
                <>
                  <code>{describeChoices(variant)}</code> {variantStatusLabel(variant.status)}
                </>
              }
            >
              {variant.reason && <p class="muted">{variant.reason}</p>}
            </Notice>
          ))}
          {more}
        </Section>
      )}
    </>
  );
}
