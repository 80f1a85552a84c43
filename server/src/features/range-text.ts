import * as l10n from "@vscode/l10n";
import type { LaunchRange, VariableRange } from "../analysis/summary";
import { describeAssumptions, describeLaunchSize } from "./launch-text";
import { escapeText, paragraphs } from "./markdown";

const MOST_LAUNCHES_LISTED = 4;

function describeLaunches(launches: readonly LaunchRange[]): string {
  const [only] = launches;
  if (only && launches.length === 1) {
    const size = describeLaunchSize(only.grid, only.block);
    return escapeText(
      only.isLaunchAssumed ? l10n.t("For an assumed launch of {0}.", size) : l10n.t("For the launch of {0}.", size),
    );
  }
  const lines = launches.map(({ min, max, grid, block, isLaunchAssumed }) => {
    const values = min === max ? String(min) : l10n.t("{0} to {1}", min, max);
    const size = describeLaunchSize(grid, block);
    const line = isLaunchAssumed
      ? l10n.t("{0} for an assumed launch of {1}", values, size)
      : l10n.t("{0} for {1}", values, size);
    return `- ${escapeText(line)}`;
  });
  const heading = escapeText(l10n.t("Over {0} different launches.", launches.length));
  return paragraphs(heading, launches.length <= MOST_LAUNCHES_LISTED && lines.join("\n"));
}

/** As Markdown. */
export function describeRange({ name, min, max, launches, untried }: VariableRange): string {
  const assumptions = new Map(launches.flatMap((each) => each.assumptions).map((each) => [JSON.stringify(each), each]));
  const notes = [
    untried > 0 && l10n.t("Launches that were not evaluated: {0}.", untried),
    min < max && launches.some(({ isSampled }) => isSampled) && l10n.t("From a sample of the blocks."),
    describeAssumptions([...assumptions.values()]),
  ];
  return paragraphs(
    escapeText(
      min === max
        ? l10n.t("Predicted value of '{0}' here: {1}.", name, min)
        : l10n.t("Predicted range of '{0}' here: {1} to {2}.", name, min, max),
    ),
    describeLaunches(launches),
    ...notes.map((note) => note && escapeText(note)),
  );
}
