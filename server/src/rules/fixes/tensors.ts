// Checks a tensor's strides, and puts a launch on PyTorch's stream.
import * as l10n from "@vscode/l10n";
import type { IgnoredStream, IgnoredStrides } from "../../analysis/checks/borrowed";
import type { ProgramFacts } from "../../analysis/facts";
import type { Span } from "../../syntax/ir";
import type { Edit, Fix } from "../finding";
import { fixOf, insertAt, insertBeside, lineEndOf, replace, surround } from "./editing";

const NEARBY = 200;
const CURRENT_STREAM = "at::cuda::getCurrentCUDAStream()";
const STREAM_HEADER = "#include <ATen/cuda/CUDAContext.h>";
const DECLARES_STREAM = /^[ \t]*#[ \t]*include[ \t]*[<"]ATen\/cuda\/CUDAContext\.h/m;
const TORCH_INCLUDE = /^[ \t]*#[ \t]*include[ \t]*[<"](torch|ATen)\//m;

export function demandContiguous(group: readonly IgnoredStrides[], facts: ProgramFacts): Fix | undefined {
  const { strides, launch } = group[0]!;
  if (strides.view)
    return fixOf(l10n.t("Make a contiguous copy"), false, ...surround(facts, strides.view, "", ".contiguous()"));
  const names = [...new Set(group.map((fault) => fault.strides.name))];
  const { parameters, body } = launch.root;
  const isTensorParameter = (name: string): boolean =>
    parameters.some(({ name: own, type }) => {
      const named = type.kind === "reference" ? type.to : type;
      return own === name && named.kind === "named" && named.name.at(-1)!.text === "Tensor";
    });
  const statement = body?.statements[0];
  if (!statement || !names.every(isTensorParameter)) return undefined;
  const checks = names.map((name) => `TORCH_CHECK(${name}.is_contiguous(), "${name} must be contiguous");`);
  const edits = checks.flatMap((check) => insertBeside(facts, { statement, isBare: false }, "before", check));
  return fixOf(l10n.t("Refuse tensors that are not contiguous"), false, ...edits);
}

/** Beside PyTorch's other headers, or else at the top. */
function includeStreams(facts: ProgramFacts, launch: Span): Edit[] {
  const location = facts.locate(launch);
  const before = location.file.text.slice(0, location.start);
  if (DECLARES_STREAM.test(before)) return [];
  return [insertAt(location, TORCH_INCLUDE.exec(before)?.index ?? 0, STREAM_HEADER + lineEndOf(location))];
}

export function useCurrentStream({ launch }: IgnoredStream, facts: ProgramFacts): Fix | undefined {
  const { configuration, span } = launch;
  const added = configuration.length === 2 ? `, 0, ${CURRENT_STREAM}` : `, ${CURRENT_STREAM}`;
  const edits =
    configuration.length > 3
      ? [replace(facts, configuration[3], CURRENT_STREAM)]
      : surround(facts, configuration.at(-1)!, "", added);
  // An argument of a macro that launches is not where the stream belongs.
  const { file, end } = facts.locate(configuration.at(-1)!);
  const isChevrons = /^\s*>/.test(file.text.slice(end, end + NEARBY));
  return isChevrons
    ? fixOf(l10n.t("Launch on the current stream"), false, ...includeStreams(facts, span), ...edits)
    : undefined;
}
