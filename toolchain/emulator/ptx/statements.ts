import { atDeclaration, parseDeclarations, parseParameters } from "./declarations";
import { parseOperand } from "./operands";
import type { Tokens } from "./tokens";
import type { Instruction, Position, Statement } from "./tree";

/** The statements up to the `}` that closes a block. */
export function parseBody(tokens: Tokens): Statement[] {
  const body: Statement[] = [];
  while (!tokens.accept("}")) {
    if (tokens.accept(".pragma")) tokens.skipPast(";");
    else if (atDeclaration(tokens)) for (const declaration of parseDeclarations(tokens)) body.push(declaration);
    else if (!tokens.accept(";")) body.push(parseStatement(tokens));
  }
  return body;
}

function parseStatement(tokens: Tokens): Statement {
  if (tokens.accept("{")) return { kind: "block", body: tokens.nested(() => parseBody(tokens)) };
  if (tokens.accept(".loc")) return parseLocation(tokens);
  if (tokens.accept("@")) {
    const guard = { isNegated: tokens.accept("!"), name: tokens.take("word") };
    return { ...parseInstruction(tokens, tokens.take("word")), guard };
  }
  const word = tokens.take("word");
  return tokens.accept(":") ? parseLabelled(tokens, word) : parseInstruction(tokens, word);
}

function parseInstruction(tokens: Tokens, word: string): Instruction {
  const [opcode = "", ...modifiers] = word.split(".");
  while (tokens.is("directive")) modifiers.push(tokens.next().slice(1));
  return { kind: "instruction", opcode, modifiers, operands: tokens.until(";", () => parseOperand(tokens)) };
}

function parseLabelled(tokens: Tokens, name: string): Statement {
  if (tokens.accept(".branchtargets") || tokens.accept(".calltargets"))
    return { kind: "targets", name, targets: tokens.until(";", () => tokens.take("word")) };
  if (!tokens.accept(".callprototype")) return { kind: "label", name };
  const results = parseParameters(tokens);
  tokens.expect("_");
  const parameters = parseParameters(tokens);
  tokens.skipPast(";");
  return { kind: "prototype", name, results, parameters };
}

function parseLocation(tokens: Tokens): Statement {
  const position = (): Position => ({ file: tokens.count(), line: tokens.count(), column: tokens.count() });
  const location: Statement = { kind: "location", at: position() };
  while (tokens.accept(",")) {
    if (tokens.accept("inlined_at")) location.inlinedAt = position();
    else {
      tokens.expect("function_name");
      parseOperand(tokens);
    }
  }
  return location;
}
