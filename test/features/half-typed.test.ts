import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { codeLenses } from "../../server/src/features/code-lens";
import { completionsAt } from "../../server/src/features/completion";
import { sideAt } from "../../server/src/features/functions";
import { hoverAt } from "../../server/src/features/hover";
import { inlayHints } from "../../server/src/features/inlay-hints";
import { definitionsAt } from "../../server/src/features/navigation";
import { outline } from "../../server/src/features/outline";
import { signatureHelpAt } from "../../server/src/features/signature-help";
import { NO_FACTS, read } from "./document";

const whole = readFileSync("examples/four-bugs.cu", "utf8");
const offsets = Array.from({ length: whole.length + 1 }, (_, offset) => offset);
const HINTS = { transactions: true, launchSize: true, launchParameters: true };

/** What follows the cursor: nothing, or the rest of the file from the next line. */
const WAYS_TO_TYPE = {
  "at the end of the file": () => "",
  "on a line in the middle": (offset: number) => whole.slice(offset).replace(/^.*/, ""),
};

it.each(Object.entries(WAYS_TO_TYPE))("serves a file typed one character at a time, %s", (_, rest) => {
  const finished = read(whole).unit;
  const wrongSides: string[] = [];
  for (const offset of offsets) {
    const { unit } = read(whole.slice(0, offset) + rest(offset));
    const document = { unit, summary: NO_FACTS };
    const ends = [
      ...completionsAt(unit, offset, {})
        .slice(0, 1)
        .map(({ replaces }) => replaces.end),
      ...inlayHints(document, HINTS).map((hint) => hint.offset),
      ...[...outline(unit), ...codeLenses(document)].map(({ location }) => location.end),
      ...definitionsAt(unit, offset).map(({ end }) => end),
      hoverAt(document, offset, { indexRange: true })?.location.end ?? 0,
    ];
    expect(Math.max(...ends)).toBeLessThanOrEqual(unit.file.text.length);
    expect(signatureHelpAt(unit, offset, {})?.signatures).not.toEqual([]);
    const side = sideAt(finished, offset);
    if (side !== "file-scope" && sideAt(unit, offset) !== side) wrongSides.push(whole.slice(0, offset).slice(-30));
  }
  expect(wrongSides).toEqual([]);
});
