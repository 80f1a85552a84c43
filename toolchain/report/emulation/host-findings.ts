// What the host did wrong with memory and streams, and why a run could not go on, in words.
import * as l10n from "@vscode/l10n";
import { formatBytes, formatCount } from "../units";
import { releaseCure } from "./call-findings";
import { did, nameOf, note, originOf, where, type FindingOf, type Notes, type Verdict, type Wordings } from "./phrases";

type Work = FindingOf<"stream-race">["work"];

/** The families of names that the emulator leaves out, most specific first. */
const LIBRARIES: readonly (readonly [RegExp, string])[] = [
  [/^cublas/, "cuBLAS"],
  [/^cufft|^fftw/, "cuFFT"],
  [/^curand/, "cuRAND"],
  [/^cusparse/, "cuSPARSE"],
  [/^cusolver/, "cuSOLVER"],
  [/^cudnn/, "cuDNN"],
  [/^nccl/, "NCCL"],
  [/^npp/, "NPP"],
  [/^nvrtc/, "NVRTC"],
  [/^cu[A-Z]/, "CUDA Driver API"],
];

function notesOn({ name, site, launchSite }: Work): Notes {
  return [
    ...(site?.line === launchSite?.line ? [] : note(site, l10n.t("'{0}' uses the memory here", name))),
    ...note(launchSite, l10n.t("'{0}' was started here", name)),
  ];
}

function unfinishedWork(finding: FindingOf<"unfinished-work">): Verdict {
  const { name, operation } = finding.other;
  return {
    rule: "missing-sync",
    message:
      operation === "load"
        ? l10n.t("The host wrote {0} while '{1}' may still be reading it.", where(finding), name)
        : l10n.t("The host used {0} while '{1}' may still be writing it.", where(finding), name),
    cure: l10n.t("Wait first, with cudaStreamSynchronize or cudaDeviceSynchronize."),
    related: notesOn(finding.other),
  };
}

function streamRace(finding: FindingOf<"stream-race">): Verdict {
  const { work, other } = finding;
  const deed = ({ name, operation }: Work): string => did(`'${name}'`, operation, where(finding));
  return {
    rule: "stream-race",
    message: l10n.t("{0}, and {1} in another stream, in no fixed order.", deed(work), deed(other)),
    cure: l10n.t("Put both in one stream, or order them with cudaEventRecord and cudaStreamWaitEvent."),
    related: [...notesOn(work).filter(({ site }) => site.line !== finding.site?.line), ...notesOn(other)],
  };
}

function notEmulated({ name }: FindingOf<"not-emulated">): Verdict {
  const library = LIBRARIES.find(([pattern]) => pattern.test(name))?.[1];
  return {
    rule: "not-emulated",
    message: library
      ? l10n.t("The run ended at {0}, because {1} is not emulated.", name, library)
      : l10n.t("The run ended at {0}, which is not emulated.", name),
    cure: l10n.t("This program needs a GPU."),
  };
}

export const HOST_FINDINGS: Wordings<
  | "host-access"
  | "host-free"
  | "unfinished-work"
  | "stream-race"
  | "unawaited-output"
  | "leak"
  | "host-crash"
  | "not-emulated"
  | "emulator-failed"
> = {
  "unfinished-work": unfinishedWork,
  "stream-race": streamRace,
  "not-emulated": notEmulated,
  "host-access": (finding) => ({
    related: originOf(finding.object),
    ...(finding.object?.freedAt
      ? { rule: "use-after-free", message: l10n.t("The host used {0}, which had been freed.", where(finding)) }
      : {
          rule: "device-pointer-on-host",
          message: l10n.t("The host used {0}, which only the GPU can reach.", where(finding)),
          cure: l10n.t("Copy the data with cudaMemcpy, or allocate it with cudaMallocManaged."),
        }),
  }),
  "host-free": ({ object }) => ({
    rule: "mismatched-free",
    message: l10n.t("free or delete was given {0}, which CUDA allocated.", nameOf(object)),
    cure: releaseCure(object),
    related: originOf(object),
  }),
  "unawaited-output": ({ kernel }) => ({
    rule: "missing-sync",
    severity: "warning",
    message: l10n.t("The program ended without waiting for '{0}'. On a GPU, what it printed may be lost.", kernel),
    cure: l10n.t("Call cudaDeviceSynchronize() after the launch, and check what cudaGetLastError() returns."),
  }),
  leak: ({ object, bytes, count }) => ({
    rule: "memory-leak",
    severity: "warning",
    message:
      count === 1
        ? l10n.t("{0} allocated here was never freed.", formatBytes(bytes))
        : l10n.t("{0} allocated here, in {1} blocks, was never freed.", formatBytes(bytes), formatCount(count)),
    cure: releaseCure(object),
  }),
  "host-crash": () => ({ rule: "host-crash", message: l10n.t("The program crashed here, in host code.") }),
  "emulator-failed": ({ detail }) => ({
    rule: "not-emulated",
    message: l10n.t("The emulator itself failed, so the run says nothing more of the program: {0}", detail),
  }),
};
