// Writes the program that makes a planned call: one for the user to keep, or one that records what it measures.
import * as l10n from "@vscode/l10n";
import type { PlatformPath } from "node:path";
import type { Fill, HarnessPlan, PlannedBuffer, PlannedScalar } from "../../server/src/api";
import * as support from "./support";

const DEFAULT_SHARED_BYTES = 48 * 1024;
const MOST_FIELDS_SHOWN = 4;
/** A prime above any limit, so that its multiples visit every index once. */
const SHUFFLE = "2654435761ull";

/** A name from the user's disk must not end the comment, or join the next line to it. */
function comment(text: string): string {
  return `// ${text.replace(/\p{Cc}/gu, " ").replace(/(\\|\?\?\/)\s*$/, "$&.")}`;
}

function quoted(file: string): string {
  if (/["\p{Cc}]/u.test(file))
    throw new Error(l10n.t("No #include can name {0}. Rename the file or its folder.", file));
  return `"${file}"`;
}

/** @param spell Gives the name by which the program includes a file. */
function sourceLines({ included, excerpt }: HarnessPlan, spell: (file: string) => string): string[] {
  const include = (file: string): string => `#include ${quoted(spell(file))}`;
  if (!excerpt)
    return [
      "// If the source has a main of its own, it is set aside.",
      ...["#define main inline mainOfSource", ...included.map(include), "#undef main"],
    ];
  return excerpt.parts.flatMap((part) =>
    part.kind === "include"
      ? include(part.file)
      : [...(part.kind === "code" ? [lineDirective(part.line, part.file)] : []), part.text],
  );
}

function lineDirective(line: number, file: string): string {
  return `#line ${line} ${quoted(file).replaceAll("\\", "\\\\")}`;
}

function setElement(target: string, fill: Fill): string | undefined {
  switch (fill.kind) {
    case "zero":
      return undefined;
    case "uniform":
      return `random.uniform(${target}, ${fill.low}, ${fill.high});`;
    case "constant":
      return `${target} = ${fill.value};`;
    case "ascending":
      return `${target} = ww_i ? ${fill.step} * ww_i + random.next() % ${fill.step} : 0;`;
    case "below":
      return fill.use === "distinct"
        ? `${target} = ww_i * ${SHUFFLE} % ${fill.limit.text};`
        : `random.below(${target}, ${fill.limit.text});`;
  }
}

function fillLines({ name, fields, seed }: PlannedBuffer): string[] {
  if (fields.length === 0)
    return [
      `ww::seed<<<(${name}.host.size() + 127) / 128, 128>>>(${name}.copy, ${name}.host.size());`,
      `${name}.download();`,
    ];
  const isIndexed = fields.some(
    ({ fill }) => fill.kind === "ascending" || (fill.kind === "below" && fill.use === "distinct"),
  );
  const element = isIndexed ? `${name}.host[ww_i]` : "each";
  const statements = fields.flatMap(({ path, fill }) => setElement(element + path, fill) ?? []);
  if (statements.length === 0) return [];
  const loop = isIndexed
    ? `for (size_t ww_i = 0; ww_i < ${name}.host.size(); ww_i++)`
    : `for (auto& each : ${name}.host)`;
  const body =
    statements.length === 1
      ? [`${loop} ${statements[0]}`]
      : [`${loop} {`, ...statements.map((each) => `  ${each}`), "}"];
  return [...(statements.some((each) => each.includes("random.")) ? [`random = {${seed}};`] : []), ...body];
}

function scalarLines({ templateArguments, scalars }: HarnessPlan): string[] {
  const rank = ({ role }: PlannedScalar): number => ["size", "grid", "derived", "setting"].indexOf(role);
  const templates = templateArguments.flatMap(({ name, type, text }) => {
    if (!name || !text) return [];
    return type
      ? `constexpr ${type} ${name} = ${/^(int|bool|auto)$/.test(type) ? text : `(${type})${text}`};`
      : `using ${name} = ${text};`;
  });
  const inOrder = scalars.toSorted((a, b) => rank(a) - rank(b));
  return [
    ...templates,
    ...inOrder.map(
      ({ type, name, text, isFloat }) =>
        `const ${type} ${name} = ${isFloat && /^\d+$/.test(text) ? `${text}.0` : text};`,
    ),
  ];
}

function inputLines(plan: HarnessPlan, isLiteral: boolean): string[] {
  const { buffers, variables, tables, missing } = plan;
  const declare = ({ type, name, count, margin, isOnHost }: PlannedBuffer): string => {
    const rest = isOnHost ? `, ${margin}, /* on the device: */ false` : margin > 0 ? `, ${margin}` : "";
    return `ww::Buffer<${type}> ${name}(${isLiteral ? count.value : count.text}${rest});`;
  };
  const fills = [
    ...buffers.flatMap(fillLines),
    ...tables.flatMap(({ name, type, count }, i) => [
      `std::vector<${type}> ${name}_values(${count});`,
      `random = {${1000 + i}};`,
      `for (auto& each : ${name}_values) random.uniform(each, 0, 1);`,
      `ww::check(cudaMemcpyToSymbol(${name}, ${name}_values.data(), sizeof(${name})), "${name}");`,
    ]),
  ];
  return [
    ...buffers.map(declare),
    ...(fills.some((line) => line.startsWith("random")) ? ["ww::Random random;"] : []),
    ...fills,
    ...variables.flatMap(({ name, type, assignments, symbol }) => [
      `${type} ${name}{};`,
      ...assignments.map(({ path, text }) => `${name}${path} = ${text};`),
      ...(symbol ? [`ww::check(cudaMemcpyToSymbol(${symbol}, &${name}, sizeof(${name})), "${symbol}");`] : []),
    ]),
    ...missing.map(
      ({ path, type }) => `#error "TODO: set ${path} (${type.replace(/["\\]/g, "")}) here, then delete this line."`,
    ),
  ];
}

/** @param sharedBytes An expression, or nothing where the kernel takes none. */
function callLines({ callee, arguments: args, launch }: HarnessPlan, sharedBytes: string | undefined): string[] {
  if (!launch) return [`${callee}(${args.join(", ")});`];
  const attribute = "cudaFuncAttributeMaxDynamicSharedMemorySize";
  return [
    ...(launch.sharedBytes > DEFAULT_SHARED_BYTES / 2
      ? [`cudaFuncSetAttribute(${callee}, ${attribute}, ${sharedBytes});`]
      : []),
    launch.isCooperative
      ? `ww::cooperate(${[callee, "grid", "block", sharedBytes ?? 0, ...args].join(", ")});`
      : `${callee}<<<grid, block${sharedBytes ? `, ${sharedBytes}` : ""}>>>(${args.join(", ")});`,
  ];
}

function assemble(
  plan: HarnessPlan,
  extra: {
    file: string;
    spell: (file: string) => string;
    top?: string[];
    headers?: string[];
    helpers: string;
    head: string;
    body: string[];
  },
): string {
  const hasGenerators = plan.buffers.some(({ fields }) => fields.length === 0);
  const helpers = [
    support.BASICS,
    extra.helpers,
    ...(plan.launch?.isCooperative ? [support.COOPERATING] : []),
    ...(hasGenerators ? [support.SEEDING] : []),
  ];
  const headers = [...(extra.headers ?? []), ...support.HEADERS, ...(hasGenerators ? ["curand_kernel.h"] : [])];
  const usings = plan.namespace.map((_, i) => `using namespace ${plan.namespace.slice(0, i + 1).join("::")};`);
  const upper = [
    ...(extra.top ?? []),
    ...headers.map((name) => `#include <${name}>`),
    ...["", "namespace ww {", helpers.join("\n\n"), "}  // namespace ww", ""],
    ...sourceLines(plan, extra.spell),
  ].join("\n");
  return [
    upper,
    ...(plan.excerpt ? [lineDirective(upper.split("\n").length + 2, extra.file)] : []),
    "",
    `${extra.head} {`,
    ...[...usings, ...extra.body].map((line) => (line && !line.startsWith("#") ? `  ${line}` : line)),
    "}",
    "",
  ].join("\n");
}

function dim3(parts: readonly (string | number)[]): string {
  return parts.slice(0, Math.max(1, parts.findLastIndex((part) => String(part) !== "1") + 1)).join(", ");
}

export function notesOnKeptFile({ notes, faults, excerpt }: HarnessPlan): string[] {
  const copied =
    excerpt &&
    l10n.t(
      "The source uses {0}, so this holds a copy of just what the call needs. Write it again after an edit.",
      excerpt.causes.slice(0, 3).join(", "),
    );
  return [...notes, ...faults, ...(copied ? [copied] : [])];
}

/** A whole program that builds with no flag, to be saved as `output`. */
export function harnessText(plan: HarnessPlan, output: string, path: PlatformPath): string {
  const { launch, buffers, defines } = plan;
  const spell = (file: string): string => {
    const relative = path.relative(path.dirname(output), file);
    // A file that is kept near the source moves with it.
    const isNear = !path.isAbsolute(relative) && relative.split(path.sep).filter((part) => part === "..").length <= 1;
    return (isNear ? relative : file).split(path.sep).join("/");
  };
  const shown = buffers.filter(({ isWritten, fields }) => isWritten && fields.length > 0);
  const body = [
    ...scalarLines(plan),
    ...(launch
      ? [`const dim3 block(${dim3(launch.block)});`, `const dim3 grid(${dim3(launch.grid.map(({ text }) => text))});`]
      : []),
    "",
    ...inputLines(plan, false),
    ...buffers.map(({ name }) => `${name}.upload();`),
    "",
    ...callLines(plan, launch?.sharedBytes ? String(launch.sharedBytes) : undefined),
    `ww::check(cudaGetLastError(), "launch");`,
    `ww::check(cudaDeviceSynchronize(), "${plan.name}");`,
    "",
    ...shown.flatMap(({ name, path: label, fields }) => [
      `${name}.download();`,
      ...fields
        .slice(0, MOST_FIELDS_SHOWN)
        .map(
          ({ path: field }) =>
            `ww::show("${label}${field}", ${name}${field && `, [](auto& each) { return each${field}; }`});`,
        ),
    ]),
    "return 0;",
  ];
  const macros = defines.flatMap((define) => {
    const [, name = "", parameters = "", value = "1"] = /^(\w+)(\([^)]*\))?(?:=(.*))?$/.exec(define) ?? [];
    return name ? [`#ifndef ${name}`, `#define ${name}${parameters} ${value}`, "#endif"] : [];
  });
  const title = l10n.t("Runs {0} alone. Warpwise wrote this file; it is yours to change.", plan.name);
  const top = [...[title, ...notesOnKeptFile(plan)].map(comment), ...macros];
  return assemble(plan, { file: output, spell, top, helpers: support.SHOWING, head: "int main()", body });
}

/** The same call with its grid and block left open. `support.MEASURING` says how it is run. */
export function measuredText(plan: HarnessPlan): string {
  const { buffers, reference } = plan;
  const memories = buffers.map(
    ({ name, isRead, isWritten, isAccumulated }) => `ww::memory(${name}, ${isRead || isAccumulated}, ${isWritten})`,
  );
  const target = buffers.find(({ path }) => path === reference?.result?.buffer)?.name;
  const call = reference && `${reference.name}(${reference.arguments.join(", ")})`;
  const referring = !reference?.result
    ? [`${call};`]
    : reference.result.kind === "total"
      ? [`${target}.host[0] = ${call};`]
      : [
          `const auto ww_result = ${call};`,
          `std::copy_n(ww_result.begin(), (std::min)(ww_result.size(), ${target}.host.size()), ${target}.host.begin());`,
        ];
  const body = [
    ...scalarLines(plan),
    ...inputLines(plan, true),
    `ww::Recorder ww_recorder(argc, argv, {${memories.join(", ")}});`,
    "ww_recorder.run([&](dim3 grid, dim3 block, unsigned sharedBytes) {",
    ...callLines(plan, "sharedBytes").map((line) => `  ${line}`),
    "});",
    ...(reference ? [...referring, "ww_recorder.saveReference();"] : []),
    "return 0;",
  ];
  return assemble(plan, {
    file: "harness.cu",
    spell: (file) => file,
    headers: support.MEASURING_HEADERS,
    helpers: support.MEASURING,
    head: "int main(int argc, char** argv)",
    body,
  });
}
