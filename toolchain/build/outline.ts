// What a build needs to know of one file, from its tokens alone. Every branch of an #if counts.
import {
  closingParenthesis,
  endOfLine,
  lexUncached,
  readInclude,
  startsDirective,
  type Include,
  type SourceFile,
  type Token,
} from "../../server/src/api";

export interface IncludeDirective extends Include {
  /** The offsets of the name with its quotes or brackets. */
  readonly start: number;
  readonly end: number;
}

/** A function or variable that the linker sees. */
export interface Entity {
  readonly name: string;
  /** Tells overloads apart by their number of parameters. */
  readonly key: string;
  /** The innermost class or namespace that holds it, or "". */
  readonly owner: string;
  /** Their types, as written. */
  readonly parameters: string;
  readonly onDevice: boolean;
  readonly isKernel: boolean;
  readonly offset: number;
}

export interface Outline {
  readonly includes: readonly IncludeDirective[];
  readonly declared: readonly Entity[];
  /** `exported` is false for what another file cannot link to. */
  readonly defined: readonly (Entity & { readonly exported: boolean })[];
  readonly nameCounts: ReadonlyMap<string, number>;
  readonly hasDeviceLambda: boolean;
  readonly hasCudaSyntax: boolean;
  readonly launchesFromDevice: boolean;
  readonly usesOpenMp: boolean;
}

const NOT_A_FUNCTION = /^(?:__\w+__|__declspec|alignas|decltype|noexcept|static_assert|sizeof|throw)$/;

export function outlineOf(file: SourceFile): Outline {
  const { tokens } = lexUncached(file);
  const includes: IncludeDirective[] = [];
  const code: Token[] = [];
  let usesOpenMp = false;
  for (let index = 0; index < tokens.length;) {
    if (!startsDirective(tokens[index]!)) {
      code.push(tokens[index++]!);
      continue;
    }
    const [, keyword, ...rest] = tokens.slice(index, (index = endOfLine(tokens, index)));
    const include = keyword?.text === "include" && readInclude(rest);
    if (include) includes.push({ ...include, start: rest[0]!.start, end: rest.at(-1)!.end });
    usesOpenMp ||= keyword?.text === "pragma" && rest[0]?.text === "omp";
  }

  const nameCounts = new Map<string, number>();
  for (const { kind, text } of tokens) if (kind === "name") nameCounts.set(text, (nameCounts.get(text) ?? 0) + 1);
  return {
    includes,
    nameCounts,
    usesOpenMp,
    hasDeviceLambda: code.some(
      (token, index) =>
        token.text === "]" && code[index - 1]?.text !== "]" && /^__(device|host)__$/.test(code[index + 1]?.text ?? ""),
    ),
    hasCudaSyntax: code.some((token) => token.text === "<<<" || token.text === "__global__"),
    ...readDeclarations(code),
  };
}

function closingBrace(tokens: readonly Token[], open: number): number {
  let depth = 0;
  for (let index = open; index < tokens.length; index++) {
    if (tokens[index]!.text === "{") depth++;
    else if (tokens[index]!.text === "}" && --depth === 0) return index;
  }
  return tokens.length;
}

/** Walks namespaces and classes, and steps over function bodies and initialisers. */
function readDeclarations(tokens: readonly Token[]): Pick<Outline, "declared" | "defined" | "launchesFromDevice"> {
  const declared: Entity[] = [];
  const defined: (Entity & { exported: boolean })[] = [];
  let launchesFromDevice = false;
  const owners = [""];
  let start = 0;
  for (let index = 0; index < tokens.length; index++) {
    const { text } = tokens[index]!;
    if (text !== ";" && text !== "{" && text !== "}") continue;
    const head = tokens.slice(start, index);
    const has = (word: string): boolean => head.some((token) => token.text === word);
    const entity = text === "}" || has("typedef") || has("using") ? undefined : entityIn(head, owners.at(-1) ?? "");
    const isFunction = entity?.key.includes("/");
    const opensScope =
      text === "{" &&
      !isFunction &&
      !has("=") &&
      (["namespace", "class", "struct"].some(has) || head.at(-1)?.kind === "string");
    if (opensScope) owners.push(scopeNameIn(head) ?? owners.at(-1) ?? "");
    else if (text === "}") owners.pop();
    if (entity && !opensScope) {
      if (text === ";" && (isFunction || has("extern"))) declared.push(entity);
      else defined.push({ ...entity, exported: !has("static") && !has("inline") });
    }
    if (text === "{" && !opensScope) {
      const close = closingBrace(tokens, index);
      if (entity && (entity.isKernel || entity.onDevice))
        launchesFromDevice ||= tokens.slice(index, close).some((token) => token.text === "<<<");
      index = close;
    }
    start = index + 1;
  }
  return { declared, defined, launchesFromDevice };
}

/** The last name before a class's bases, or of a nested namespace. */
function scopeNameIn(head: readonly Token[]): string | undefined {
  // No other file can link to what an unnamed namespace holds.
  if (head.at(-1)?.text === "namespace") return "(unnamed)";
  const opening = head.slice(head.findLastIndex(({ text }) => /^(?:namespace|class|struct)$/.test(text)) + 1);
  const end = opening.findIndex(({ text }) => text === ":" || text === "<");
  const names = opening.slice(0, end < 0 ? undefined : end).filter(({ kind }) => kind === "name");
  return names.findLast(({ text }) => text !== "final" && text !== "extern")?.text;
}

const TYPE_WORD = /^(?:void|bool|char|short|int|long|float|double|signed|unsigned)$/;

/** Without the parameters' names, defaults and qualifiers, in which a declaration may differ from its definition. */
function parameterTypes(tokens: readonly Token[]): string {
  const words = tokens.map(({ text }) => text).filter((text) => !/^(?:const|__restrict(?:__)?)$/.test(text));
  return words
    .join(" ")
    .split(",")
    .map((parameter) =>
      parameter
        .replace(/=.*/s, "")
        .trim()
        .replace(/(?<!::) (\w+)$/, (whole, last: string) => (TYPE_WORD.test(last) ? whole : "")),
    )
    .join();
}

/** The function, or else the first variable, that a declaration's head names. */
function entityIn(head: readonly Token[], scope: string): Entity | undefined {
  const words = new Set(head.map((token) => token.text));
  if (words.has("__shared__")) return undefined;
  const qualifierOf = (at: number): string | undefined =>
    head[at - 1]?.text === "::" && head[at - 2]?.kind === "name" ? head[at - 2]!.text : undefined;
  const entity = (name: Token, key: string, parameters: readonly Token[] = []): Entity => ({
    name: name.text,
    key,
    owner: qualifierOf(head.indexOf(name)) ?? scope,
    parameters: parameterTypes(parameters),
    onDevice: ["__device__", "__constant__", "__managed__"].some((word) => words.has(word)),
    isKernel: words.has("__global__"),
    offset: name.start,
  });
  let angles = 0;
  for (let index = 1; index <= head.length; index++) {
    const before = head[index - 1]!;
    const text = head[index]?.text ?? ";";
    if (before.text === "<") angles++;
    else if (/^>+$/.test(before.text)) angles = Math.max(0, angles - before.text.length);
    if (text === "(") {
      const close = closingParenthesis(head, index);
      if (close < 0) return undefined;
      const parameters = head.slice(index + 1, close);
      const commas = parameters.filter((token) => token.text === ",").length;
      if (before.kind === "name" && !NOT_A_FUNCTION.test(before.text) && angles === 0)
        return entity(before, `${before.text}/${commas}`, parameters);
      index = close;
    } else if (angles === 0 && index > 1 && before.kind === "name" && "=[,;".includes(text))
      return entity(before, before.text);
  }
  return undefined;
}
