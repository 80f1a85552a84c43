import { atDeclaration, parseDeclarations, parseParameters } from "./declarations";
import { parseBody } from "./statements";
import { Tokens } from "./tokens";
import type { Linkage, PtxFunction, PtxModule } from "./tree";

export { PtxSyntaxError } from "./tokens";

const LINKAGES: Linkage[] = ["visible", "extern", "weak", "common"];
const ESCAPES: Record<string, string> = { n: "\n", t: "\t", r: "\r", b: "\b", f: "\f" };

/** Throws `PtxSyntaxError`, and nothing else. */
export function parsePtx(text: string): PtxModule {
  const tokens = new Tokens(text);
  const module: PtxModule = { targets: [], files: new Map(), variables: [], functions: [] };
  while (!tokens.is("end")) {
    const linkage = LINKAGES.find((word) => tokens.accept(`.${word}`));
    if (tokens.at(".entry") || tokens.at(".func")) module.functions.push(parseFunction(tokens, linkage));
    else if (!atDeclaration(tokens)) parseDirective(tokens, module);
    else for (const declaration of parseDeclarations(tokens)) module.variables.push({ ...declaration, linkage });
  }
  return module;
}

function parseDirective(tokens: Tokens, module: PtxModule): void {
  if (tokens.accept(".version")) module.version = tokens.take("number");
  else if (tokens.accept(".target")) module.targets = tokens.separated(() => tokens.take("word"));
  else if (tokens.accept(".address_size")) tokens.expect("64");
  else if (tokens.accept(".section")) tokens.skipPast("}");
  else if (tokens.accept(".pragma")) tokens.skipPast(";");
  else if (tokens.accept(".file")) {
    module.files.set(tokens.count(), unquote(tokens.take("string")));
    while (tokens.accept(",")) tokens.count();
  } else if (tokens.accept(".alias")) {
    const [name, original] = tokens.until(";", () => tokens.take("word"));
    const alias = module.functions.find((candidate) => candidate.name === name) ?? tokens.fail("a declared alias");
    alias.aliasOf = original;
  } else tokens.fail("a directive");
}

function parseFunction(tokens: Tokens, linkage: Linkage | undefined): PtxFunction {
  const kind = tokens.next() === ".entry" ? "entry" : "func";
  const results = parseParameters(tokens);
  const name = tokens.take("word");
  const parameters = parseParameters(tokens);
  const directives = new Map<string, number[]>();
  while (tokens.is("directive")) {
    if (tokens.accept(".pragma")) tokens.skipPast(";");
    else directives.set(tokens.next().slice(1), tokens.is("number") ? tokens.separated(() => tokens.count()) : []);
  }
  const declared: PtxFunction = { kind, linkage, name, results, parameters, directives };
  if (tokens.accept(";")) return declared;
  tokens.expect("{");
  return { ...declared, body: parseBody(tokens) };
}

/** The bytes of a name outside ASCII are written as octal escapes. */
function unquote(literal: string): string {
  const bytes = Buffer.from(literal.slice(1, -1)).toString("latin1");
  const plain = bytes.replace(/\\([0-7]{1,3}|[^])/g, (_, escape: string) =>
    /^[0-7]/.test(escape) ? String.fromCharCode(parseInt(escape, 8)) : (ESCAPES[escape] ?? escape),
  );
  return Buffer.from(plain, "latin1").toString();
}
