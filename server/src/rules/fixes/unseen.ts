// Code that the analysis did not see may already do what a fix adds, or be broken by it. There no fix is safe.
import { lookUpIn } from "../../analysis/declarations";
import type { ProgramFacts } from "../../analysis/facts";
import { GUESS } from "../../analysis/guesses";
import { onceEach } from "../../source/remembering";
import { namesIn, simpleName } from "../../analysis/interpreter/shapes";
import { textAt, type Location } from "../../source/file";
import { lex, lexUncached } from "../../source/lexer";
import { closingParenthesis, endOfLine, startsDirective, type Token } from "../../source/token";
import type { Call, Span } from "../../syntax/ir";
import type { TranslationUnit } from "../../syntax/unit";
import { descendants, type IrNode } from "../../syntax/walk";
import { ancestorsOf, isNull } from "../support/code";
import { calledName } from "./expressions";
import { variableNamed } from "./scope";
import { withCallees } from "./threads";

function tokensAt(location: Location): readonly Token[] {
  return lexUncached({ path: "", text: textAt(location) }).tokens;
}

/** Each macro, with the names in its parameters and body. */
function macrosIn(tokens: readonly Token[]): [name: string, uses: string[]][] {
  return tokens.flatMap((token, index) => {
    if (!startsDirective(token) || tokens[index + 1]?.text !== "define") return [];
    const [name, ...rest] = tokens.slice(index + 2, endOfLine(tokens, index));
    return name ? [[name.text, rest.filter(({ kind }) => kind === "name").map(({ text }) => text)]] : [];
  });
}

function functionsIn(tokens: readonly Token[]): string[] {
  const isDefined = (index: number): boolean =>
    tokens[index + 1]?.text === "(" && tokens[closingParenthesis(tokens, index + 1) + 1]?.text === "{";
  return tokens.filter((token, index) => token.kind === "name" && isDefined(index)).map(({ text }) => text);
}

/** The macros and functions that an unread branch defines as code, and the macros that lead to them. */
const namesDefinedOtherwise = onceEach((unit: TranslationUnit) => {
  const unread = unit.unreadBranches.map(tokensAt);
  const names = new Set([
    ...unread.flatMap(macrosIn).flatMap(([name, uses]) => (uses.length > 0 ? name : [])),
    ...unread.flatMap(functionsIn).filter((name) => lookUpIn(unit)(name).length > 0),
  ]);
  const macros = names.size > 0 ? [unit.file, ...unit.headers].flatMap((file) => macrosIn(lex(file).tokens)) : [];
  for (let size = 0; size < names.size;) {
    size = names.size;
    for (const [name, uses] of macros) if (uses.some((use) => names.has(use))) names.add(name);
  }
  return names;
});

function differsInOtherBuilds(unit: TranslationUnit, { span }: IrNode): boolean {
  const location = unit.locate(span);
  const isInside = ({ file, start }: Location): boolean =>
    file.path === location.file.path && location.start <= start && start < location.end;
  const names = namesDefinedOtherwise(unit);
  return (
    unit.unreadBranches.some(isInside) || (names.size > 0 && tokensAt(location).some(({ text }) => names.has(text)))
  );
}

function mayBeUnknownMacro(facts: ProgramFacts, call: Call): boolean {
  const name = simpleName(call.callee) ?? "";
  return GUESS.isMacro(name) && lookUpIn(facts.unitOf(call.span))(name).length === 0;
}

function hidesCode(facts: ProgramFacts, node: IrNode): boolean {
  if (node.kind === "unreadable") return true;
  if (node.kind === "call") {
    const [first] = node.args;
    const checksRuntimeCall = first?.kind === "call" && calledName(first).startsWith("cuda");
    return !checksRuntimeCall && mayBeUnknownMacro(facts, node);
  }
  if (node.kind !== "expression") return false;
  // A statement that is a bare name, or a call that is given nothing, can only work through what it finds round it.
  const { expression } = node;
  const name = simpleName(expression.kind === "call" && expression.args.length === 0 ? expression.callee : expression);
  if (name === undefined || /^(cuda|__)|^(abort|getchar)$/.test(name)) return false;
  return lookUpIn(facts.unitOf(node.span))(name).length === 0 && !variableNamed(facts, name, node.span);
}

const verdictsOn = onceEach(() => new Map<IrNode, boolean>());

/** Whether the function at the span, and all that it calls, was read whole and is the same in every build. */
export function isInPlainSight(facts: ProgramFacts, span: Span): boolean {
  const owner = ancestorsOf(facts, span).find((node) => node.kind === "function");
  if (!owner) return false;
  const isSeen = (each: IrNode): boolean =>
    !differsInOtherBuilds(facts.unitOf(span), each) && !descendants(each).some((node) => hidesCode(facts, node));
  const verdicts = verdictsOn(facts);
  if (!verdicts.has(owner)) verdicts.set(owner, withCallees(facts, owner).every(isSeen));
  return verdicts.get(owner)!;
}

const buildsGraphs = onceEach((unit: TranslationUnit) =>
  unit.declarations.some((each) => [...namesIn(each)].some((name) => /BeginCapture|^cudaGraphAdd/.test(name))),
);

function usesStream(node: IrNode): boolean {
  if (node.kind === "launch") return node.configuration.length > 3 && !isNull(node.configuration[3]);
  return node.kind === "call" && /^cuda(\w+Async|LaunchKernel\w*|GraphAdd\w+)$/.test(calledName(node));
}

/**
 * Whether the work of the function at the span goes into a graph, which runs after the function has ended and
 * forbids a wait. It may do so wherever the stream comes from outside.
 */
export function graphCapture(facts: ProgramFacts, span: Span): "likely" | "possible" | undefined {
  const owner = ancestorsOf(facts, span).find((node) => node.kind === "function");
  const reached = owner ? withCallees(facts, owner) : [];
  if (buildsGraphs(facts.unitOf(span))) return reached.flatMap(descendants).some(usesStream) ? "likely" : "possible";
  const ownsStream =
    owner?.name === "main" || (owner && [...namesIn(owner)].some((name) => /^cudaStreamCreate/.test(name)));
  return !ownsStream && reached.flatMap(descendants).some(usesStream) ? "possible" : undefined;
}
