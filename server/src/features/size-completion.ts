// What may stand between <<< and >>>: the sizes, shapes and streams in scope, the likeliest first.
import type { Location } from "../source/file";
import { lex } from "../source/lexer";
import type { Macro } from "../source/macro";
import type { TypeSyntax, VariableDeclaration } from "../syntax/ir";
import type { TranslationUnit } from "../syntax/unit";
import { childrenOf, type IrNode } from "../syntax/walk";
import { openCallsAt } from "./calls";
import { isInOwnFile } from "./functions";
import { macrosOf } from "./macros";
import { joinTokens } from "./tokens";
import type { Completion } from "./types";

type Sort = "shape" | "size" | "stream";

interface Candidate extends Pick<Completion, "label" | "kind" | "detail"> {
  readonly sort: Sort;
}

/** For the grid, the block, the shared memory and the stream: what fits there, and what people call it. */
const SLOTS: readonly { readonly takes: readonly Sort[]; readonly usualName: RegExp }[] = [
  { takes: ["shape", "size"], usualName: /^(?!.*threads).*(?:grid|blocks)/i },
  { takes: ["shape", "size"], usualName: /^(?!.*grid).*(?:thread|block(?!s)|block_?size)/i },
  { takes: ["size"], usualName: /shared|sh?mem|bytes/i },
  { takes: ["stream"], usualName: /stream/i },
];

const INTEGER_TYPE = /^(?:unsigned )?(?:short|int|long|long long)$|^(?:s?size_t|u?int(?:\d+_t)?)$/;

function typeNameOf(type: TypeSyntax): string | undefined {
  if (type.kind === "reference") return typeNameOf(type.to);
  return type.kind === "named" ? type.name.at(-1)?.text : undefined;
}

function ofVariable({ name: label, type, initialiser, isConstant }: VariableDeclaration): Candidate[] {
  const kind = isConstant ? "constant" : "variable";
  if (type.kind === "auto") {
    const made = initialiser?.kind === "call" && initialiser.callee.kind === "name" && initialiser.callee.name[0]?.text;
    if (made === "dim3") return [{ label, kind, detail: "dim3", sort: "shape" }];
    const isCount =
      initialiser?.kind === "binary" || (initialiser?.kind === "number" && /int|long/.test(initialiser.type));
    return isCount ? [{ label, kind, detail: "auto", sort: "size" }] : [];
  }
  const held = type.kind === "array" ? type.of : type.kind === "pointer" ? type.to : type;
  if (typeNameOf(held) === "cudaStream_t") return [{ label, kind, detail: "cudaStream_t", sort: "stream" }];
  const detail = typeNameOf(type) ?? "";
  if (detail === "dim3") return [{ label, kind, detail, sort: "shape" }];
  return INTEGER_TYPE.test(detail) ? [{ label, kind, detail, sort: "size" }] : [];
}

/** One whose body could be a whole number. */
function ofMacro({ name, parameters, body }: Macro): Candidate[] {
  const isArithmetic = body.every(({ kind, text }) =>
    kind === "number" ? !/\.|^\d+e/i.test(text) : kind === "name" || /^(?:[-+*/%(),]|<<|>>)$/.test(text),
  );
  if (parameters || !isArithmetic || !body.some(({ kind, text }) => kind === "number" || /^[A-Z][A-Z\d_]*$/.test(text)))
    return [];
  const sort = body[0]!.text === "dim3" ? "shape" : "size";
  return [{ label: name, kind: "constant", detail: joinTokens(body), sort }];
}

/** Outermost first. A function that lacks its closing brace reaches to the cursor. */
function variablesInScope(unit: TranslationUnit, offset: number): VariableDeclaration[] {
  const found: VariableDeclaration[] = [];
  const visit = (node: IrNode, isOpenEnded: boolean): void => {
    const location = unit.locate(node.span);
    const isOwn = isInOwnFile(unit, location);
    if (isOwn && location.start >= offset) return;
    if (node.kind === "variable") found.push(node);
    const holdsCursor = isOwn && (offset <= location.end || isOpenEnded);
    if (!holdsCursor && node.kind !== "declare") return;
    for (const child of childrenOf(node)) visit(child, isOpenEnded && node.kind === "function");
  };
  const last = unit.declarations.findLast(({ span }) => {
    const location = unit.locate(span);
    return isInOwnFile(unit, location) && location.start < offset;
  });
  for (const declaration of unit.declarations)
    visit(declaration, declaration === last && last.kind === "function" && last.isDamaged);
  return found;
}

export function sizeCompletions(unit: TranslationUnit, replaces: Location): Completion[] {
  const call = openCallsAt(lex(unit.file).tokens, replaces.end).find(({ kind }) => kind === "configuration");
  const slot = call && SLOTS[call.argument];
  if (!slot) return [];
  const candidates = [
    ...macrosOf(unit).flatMap(ofMacro),
    ...variablesInScope(unit, replaces.start).flatMap(ofVariable),
  ];
  // An inner name hides an outer one, and the nearest is the likeliest.
  const visible = [...new Map(candidates.map((each) => [each.label, each])).values()].reverse();
  return visible
    .filter(({ sort }) => slot.takes.includes(sort))
    .map(({ sort, ...named }, nearness) => {
      const rank = `${Number(!slot.usualName.test(named.label))}${slot.takes.indexOf(sort)}`;
      return { ...named, replaces, text: named.label, sortText: `0${rank}${String(nearness).padStart(6, "0")}` };
    });
}
