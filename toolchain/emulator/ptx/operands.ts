import type { Tokens } from "./tokens";
import type { Operand } from "./tree";

type Operator = [precedence: number, apply: (a: bigint, b: bigint) => bigint];

const OPERATORS = new Map<string, Operator>([
  ["|", [1, (a, b) => a | b]],
  ["^", [2, (a, b) => a ^ b]],
  ["&", [3, (a, b) => a & b]],
  ["<<", [4, (a, b) => a << (b & 63n)]],
  [">>", [4, (a, b) => a >> (b & 63n)]],
  ["+", [5, (a, b) => a + b]],
  ["-", [5, (a, b) => a - b]],
  ["*", [6, (a, b) => a * b]],
  ["/", [6, (a, b) => a / b]],
  ["%", [6, (a, b) => a % b]],
]);

export function parseOperand(tokens: Tokens): Operand {
  const first = parseSingle(tokens);
  return tokens.accept("|") ? { kind: "pair", items: [first, parseSingle(tokens)] } : first;
}

function parseSingle(tokens: Tokens): Operand {
  if (tokens.accept("{")) return { kind: "vector", items: tokens.until("}", () => parseOperand(tokens)) };
  if (tokens.accept("[")) return parseAddress(tokens);
  if (tokens.accept("!")) return { kind: "name", name: tokens.take("word"), offset: 0n, isNegated: true };
  if (tokens.is("word") && !tokens.at("WARP_SZ")) {
    const name = tokens.next();
    if (name === "generic" && tokens.at("(")) return parseGeneric(tokens);
    return { kind: "name", name, offset: parseOffset(tokens), isNegated: false };
  }
  const first = parseUnary(tokens);
  if (first.kind !== "integer") return first;
  if (tokens.at("(")) return { kind: "masked", mask: first.value, of: parseEnclosed(tokens) };
  return { kind: "integer", value: parseOperators(tokens, first.value, 0) };
}

function parseEnclosed(tokens: Tokens): Operand {
  tokens.expect("(");
  const inner = tokens.nested(() => parseSingle(tokens));
  tokens.expect(")");
  return inner;
}

function parseGeneric(tokens: Tokens): Operand {
  const of = parseEnclosed(tokens);
  if (of.kind !== "name") tokens.fail("a name");
  return { kind: "generic", of: { ...of, offset: of.offset + parseOffset(tokens) } };
}

function parseAddress(tokens: Tokens): Operand {
  const base = tokens.is("word") ? tokens.next() : undefined;
  const offset = base ? parseOffset(tokens) : parseOperators(tokens, parseInteger(tokens), 0);
  const rest = tokens.accept(",") ? tokens.nested(() => tokens.separated(() => parseOperand(tokens))) : [];
  tokens.expect("]");
  return { kind: "address", base, offset, rest };
}

function parseOffset(tokens: Tokens): bigint {
  return tokens.at("+") || tokens.at("-") ? parseOperators(tokens, 0n, 0) : 0n;
}

function parseOperators(tokens: Tokens, first: bigint, above: number): bigint {
  let value = first;
  for (let found = OPERATORS.get(tokens.text); found && found[0] > above; found = OPERATORS.get(tokens.text)) {
    const divides = ["/", "%"].includes(tokens.next());
    const right = parseOperators(tokens, parseInteger(tokens), found[0]);
    if (divides && right === 0n) tokens.fail("a divisor that is not 0");
    value = BigInt.asIntN(64, found[1](value, right));
  }
  return value;
}

function parseInteger(tokens: Tokens): bigint {
  const operand = parseUnary(tokens);
  return operand.kind === "integer" ? operand.value : tokens.fail("an integer");
}

function parseUnary(tokens: Tokens): Operand {
  if (tokens.accept("WARP_SZ")) return integer(32n);
  if (tokens.accept("+")) return tokens.nested(() => parseUnary(tokens));
  if (tokens.accept("~")) return integer(~tokens.nested(() => parseInteger(tokens)));
  if (tokens.accept("-")) {
    const operand = tokens.nested(() => parseUnary(tokens));
    if (operand.kind === "float") return { ...operand, bits: operand.bits ^ (1n << BigInt(operand.width - 1)) };
    return operand.kind === "integer" ? integer(-operand.value) : tokens.fail("a number");
  }
  if (!tokens.accept("(")) return parseNumber(tokens);
  const items = tokens.until(")", () => parseOperand(tokens));
  const [only] = items;
  return items.length === 1 && only?.kind === "integer" ? only : { kind: "list", items };
}

function parseNumber(tokens: Tokens): Operand {
  const text = tokens.take("number").replace(/U$/, "");
  if (/^0[fd]/i.test(text))
    return { kind: "float", width: text.length > 10 ? 64 : 32, bits: BigInt(`0x${text.slice(2)}`) };
  if (/^0[0-7]+$/.test(text)) return integer(BigInt(`0o${text}`));
  if (/^(0x[\da-f]+|0b[01]+|\d+)$/i.test(text)) return integer(BigInt(text));
  if (/^0b/i.test(text)) tokens.fail("binary digits");
  return { kind: "float", width: 64, bits: new BigUint64Array(Float64Array.of(Number(text)).buffer)[0]! };
}

function integer(value: bigint): Operand {
  return { kind: "integer", value: BigInt.asIntN(64, value) };
}
