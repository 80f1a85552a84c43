import { parseOperand } from "./operands";
import type { Tokens } from "./tokens";
import type { Declaration, StateSpace } from "./tree";

const SPACES: StateSpace[] = ["reg", "param", "local", "shared", "global", "const", "tex"];
const TYPE = /^(?:[bsu](?:8|16|32|64|128)|f(?:16|16x2|32|64)|bf16(?:x2)?|pred|texref|surfref|samplerref)$/;

type Head = Pick<Declaration, "space" | "type" | "lanes" | "align" | "isManaged">;

export function atDeclaration(tokens: Tokens): boolean {
  return tokens.is("directive") && SPACES.includes(tokens.text.slice(1) as StateSpace);
}

/** `.reg .b32 a, b<4>;` */
export function parseDeclarations(tokens: Tokens): Declaration[] {
  const head = parseHead(tokens);
  const declarations = tokens.separated(() => parseDeclarator(tokens, head));
  tokens.expect(";");
  return declarations;
}

/** `(.param .b32 a, .param .b64 b)`, or nothing. */
export function parseParameters(tokens: Tokens): Declaration[] {
  return tokens.accept("(") ? tokens.until(")", () => parseDeclarator(tokens, parseHead(tokens))) : [];
}

function parseHead(tokens: Tokens): Head {
  if (!atDeclaration(tokens)) tokens.fail("a state space");
  const head: Head = { space: tokens.next().slice(1) as StateSpace, type: "", lanes: 1, isManaged: false };
  let isPointer = false;
  while (tokens.is("directive")) {
    const word = tokens.next().slice(1);
    if (word === "align") {
      const align = tokens.count();
      // After `.ptr` it is the alignment of what is pointed to.
      if (!isPointer) head.align = align;
    } else if (word === "attribute") {
      tokens.expect("(");
      head.isManaged = tokens.at(".managed");
      tokens.skipPast(")");
    } else if (word === "ptr") isPointer = true;
    else if (/^v[248]$/.test(word)) head.lanes = Number(word[1]);
    else if (TYPE.test(word)) head.type = word;
    else if (!isPointer) tokens.fail(`a type in place of .${word}`);
  }
  return head.type ? head : tokens.fail("a type");
}

function parseDeclarator(tokens: Tokens, head: Head): Declaration {
  const declaration: Declaration = { kind: "declaration", ...head, name: tokens.take("word"), extents: [] };
  if (tokens.accept("<")) {
    declaration.range = tokens.count();
    tokens.expect(">");
  }
  while (tokens.accept("[")) {
    declaration.extents.push(tokens.at("]") ? 0 : tokens.count());
    tokens.expect("]");
  }
  if (tokens.accept("=")) declaration.initial = parseOperand(tokens);
  return declaration;
}
