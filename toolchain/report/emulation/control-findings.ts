// Barriers, warp operations, hangs and traps, in words.
import * as l10n from "@vscode/l10n";
import { joinSentences } from "../../system/sentences";
import { note, sentence, where, who, type FindingOf, type Verdict, type Wordings } from "./phrases";

const MOST_WAITS_SHOWN = 4;

function maskText(mask = 0): string {
  return `0x${mask.toString(16).padStart(8, "0")}`;
}

function divergentBarrier(finding: FindingOf<"divergent-barrier">): Verdict {
  const { arrived, threads, other } = finding;
  if (other.site && other.site.line === finding.site?.line && other.site.file === finding.site.file)
    return {
      rule: "divergent-barrier",
      message: l10n.t(
        "{0} of the block's {1} threads wait at this barrier, while {2} came to this line through another call or branch.",
        arrived,
        threads,
        who(other),
      ),
      cure: l10n.t(
        "Move the barrier, or the call that leads to it, out of the branch. Each call is a barrier of its own.",
      ),
    };
  return {
    rule: "divergent-barrier",
    message: other.site
      ? l10n.t(
          "{0} of the block's {1} threads wait at this barrier, while {2} waits at line {3}.",
          arrived,
          threads,
          who(other),
          other.site.line,
        )
      : l10n.t(
          "{0} of the block's {1} threads wait at this barrier, and {2} never comes to it.",
          arrived,
          threads,
          who(other),
        ),
    cure: l10n.t("Move the barrier to where every thread of the block reaches it."),
    related: note(other.site, l10n.t("the other barrier")),
  };
}

function warpMask(finding: FindingOf<"warp-mask">): Verdict {
  const [thread, mask, { lane }] = [who(finding), maskText(finding.mask), finding];
  const messages = {
    "own-lane": l10n.t("{0} gave the mask {1}, which leaves out its own lane, {2}.", thread, mask, lane),
    "absent-lane": l10n.t("{0} gave the mask {1}, but lane {2} does not make this call.", thread, mask, lane),
    "source-lane": l10n.t(
      "{0} used a value from lane {2}, which took no part in this shuffle (mask {1}).",
      thread,
      mask,
      lane,
    ),
  };
  return {
    rule: "warp-mask",
    message: messages[finding.problem],
    cure: l10n.t(
      "The mask must name exactly the lanes that make the call. Take it from __ballot_sync before the branch.",
    ),
    related: note(finding.otherSite, l10n.t("lane {0} went here instead", lane)),
  };
}

function describeWait(wait: FindingOf<"hang">["waits"][number]): string {
  const group = wait.threads > 1 ? l10n.t("{0}, with {1} more,", who(wait), wait.threads - 1) : who(wait);
  const line = wait.site?.line ?? "?";
  if (wait.waitsFor === "barrier") return l10n.t("{0} waits at line {1} for the rest of its block.", group, line);
  if (wait.waitsFor === "warp")
    return l10n.t("{0} waits at line {1} for the lanes {2}.", group, line, maskText(wait.mask));
  return wait.access
    ? l10n.t("{0} waits at line {1} for {2} to change.", group, line, where(wait.access))
    : l10n.t("{0} loops at line {1} with nothing changing.", group, line);
}

function hang({ kernel, waits }: FindingOf<"hang">): Verdict {
  const described = waits.map((wait) => ({ site: wait.site, text: sentence(describeWait(wait)) }));
  const shown = described.slice(0, MOST_WAITS_SHOWN).map(({ text }) => text);
  return {
    rule: waits.some(({ waitsFor }) => waitsFor === "memory") ? "hang" : "divergent-barrier",
    message: joinSentences([l10n.t("The kernel '{0}' can never finish.", kernel), ...shown]),
    related: described.slice(MOST_WAITS_SHOWN).flatMap(({ site, text }) => note(site, text)),
  };
}

export const CONTROL_FINDINGS: Wordings<
  | "divergent-barrier"
  | "warp-mask"
  | "hang"
  | "assertion"
  | "trap"
  | "stack-overflow"
  | "bad-function-pointer"
  | "bad-texture"
  | "outside-surface"
  | "grid-sync-not-cooperative"
> = {
  "divergent-barrier": divergentBarrier,
  "warp-mask": warpMask,
  hang,
  assertion: (finding) => ({
    rule: "failed-assertion",
    message: l10n.t("{0} failed the assertion {1}.", who(finding), finding.condition),
  }),
  trap: (finding) => ({ rule: "kernel-fault", message: l10n.t("{0} ended the kernel with a trap.", who(finding)) }),
  "stack-overflow": (finding) => ({
    rule: "kernel-fault",
    message: l10n.t("{0} ran out of stack.", who(finding)),
    cure: l10n.t("Look for a recursion that does not end."),
  }),
  "bad-function-pointer": (finding) => ({
    rule: "host-pointer-on-device",
    message: l10n.t("{0} called through a pointer that names no GPU function.", who(finding)),
    cure: l10n.t("Take a function's address, and construct an object with virtual functions, in GPU code."),
  }),
  "bad-texture": (finding) => ({
    rule: "use-after-free",
    message: l10n.t(
      "{0} used a texture or surface object that does not exist, or whose memory was freed.",
      who(finding),
    ),
  }),
  "outside-surface": (finding) => ({
    rule: "out-of-bounds",
    message: l10n.t("{0} used a surface outside its bounds.", who(finding)),
    cure: l10n.t("Check the coordinates first. A surface's x counts bytes."),
  }),
  "grid-sync-not-cooperative": (finding) => ({
    rule: "invalid-launch",
    message: l10n.t("{0} waits for the whole grid, but the launch was not cooperative.", who(finding)),
    cure: l10n.t("Launch the kernel with cudaLaunchCooperativeKernel."),
  }),
};
