// Reads code from strings, and shows the IR as text with every operator in its own parentheses.
import path from "node:path";
import type { SourceFile } from "../../server/src/source/file";
import type * as ir from "../../server/src/syntax/ir";
import type { Reader } from "../../server/src/syntax/reader";

export function optionsFor(headers: Record<string, string> = {}, defines = {}, includePaths: string[] = []) {
  const files = new Map<string, SourceFile>();
  for (const [name, text] of Object.entries(headers))
    files.set(path.normalize(name), { path: path.normalize(name), text });
  return { includePaths, defines, load: (name: string) => files.get(name) };
}

export function readText(reader: Reader, text: string, headers: Record<string, string> = {}) {
  return reader.read({ path: "main.cu", text }, optionsFor(headers));
}

/** The statements of `code` as the body of a function that comes after `prelude`. */
export function showBody(reader: Reader, code: string, prelude = "") {
  const last = readText(reader, `${prelude}\nvoid f() {\n${code}\n}`).declarations.at(-1);
  return last?.kind === "function" ? last.body!.statements.map(showStatement).join(" ") : "no function";
}

const all = (items: readonly ir.Expression[]) => items.map(show).join(", ");
const showArgument = (of: ir.TemplateArgument) => (of.kind === "type" ? showType(of.type) : `=${show(of.value)}`);
const showPart = (part: ir.NamePart) =>
  part.text + (part.templateArguments ? `<${part.templateArguments.map(showArgument).join(", ")}>` : "");

export function showType(type: ir.TypeSyntax): string {
  switch (type.kind) {
    case "named":
      return (type.isConst ? "const " : "") + (type.isVolatile ? "volatile " : "") + type.name.map(showPart).join("::");
    case "pointer":
      return `${showType(type.to)}*`;
    case "reference":
      return `${showType(type.to)}&`;
    case "array":
      return `[${type.length ? show(type.length) : ""}]{${showType(type.of)}}`;
    case "record":
      return `record ${type.record.name}`;
    case "decltype":
      return `decltype(${show(type.of)})`;
    default:
      return type.kind;
  }
}

export function show(node: ir.Expression): string {
  switch (node.kind) {
    case "number":
      return `${node.value}`;
    case "name":
      return node.name.map(showPart).join("::");
    case "unary":
      return `(${node.operator}${show(node.operand)})`;
    case "update":
      return node.isPrefix ? `(${node.operator}${show(node.target)})` : `(${show(node.target)}${node.operator})`;
    case "binary":
      return `(${show(node.left)} ${node.operator} ${show(node.right)})`;
    case "assign":
      return `(${show(node.target)} ${node.operator ?? ""}= ${show(node.value)})`;
    case "conditional":
      return `(${show(node.condition)} ? ${show(node.then)} : ${show(node.otherwise)})`;
    case "call":
      return `${show(node.callee)}(${all(node.args)})`;
    case "launch":
      return `${show(node.callee)} <<<${all(node.configuration)}>>>(${all(node.args)})`;
    case "index":
      return `${show(node.base)}[${show(node.index)}]`;
    case "member":
      return `${show(node.base)}${node.isArrow ? "->" : "."}${showPart(node.member)}`;
    case "cast":
      return `cast<${showType(node.type)}>(${show(node.operand)})`;
    case "sizeof":
      return `sizeof(${showArgument(node.of)})`;
    case "new":
      return `new(${all(node.placement)}) ${showType(node.type)}[${node.count ? show(node.count) : ""}](${all(node.args)})`;
    case "delete":
      return `delete(${show(node.operand)})`;
    case "list": {
      const items = node.items.map((item) => (item.field ? `.${item.field} = ` : "") + show(item.value));
      return `${node.type ? showType(node.type) : ""}{${items.join(", ")}}`;
    }
    case "lambda":
      return showDeclaration(node.function);
    case "unknown":
      return `unknown(${node.names.join(" ")})`;
    default:
      return node.kind;
  }
}

export function showStatement(node: ir.Statement): string {
  const maybe = (part?: ir.Expression) => (part ? show(part) : "");
  switch (node.kind) {
    case "block":
      return `{${node.statements.map(showStatement).join(" ")}}`;
    case "declare":
      return node.declarations.map(showDeclaration).join(" ");
    case "expression":
      return `${show(node.expression)};`;
    case "if": {
      const otherwise = node.otherwise ? ` else ${showStatement(node.otherwise)}` : "";
      return `if ${node.init ? `${showStatement(node.init)} ` : ""}${show(node.condition)} ${showStatement(node.then)}${otherwise}`;
    }
    case "loop": {
      const head = `${node.init ? showStatement(node.init) : ";"} ${maybe(node.condition)}; ${maybe(node.step)}`;
      return `${node.testsAfterBody ? "do" : "loop"} (${head}) ${showStatement(node.body)}`;
    }
    case "range-loop":
      return `each ${showDeclaration(node.variable)} of ${show(node.range)} ${showStatement(node.body)}`;
    case "switch": {
      const cases = node.cases.map((each) => `${maybe(each.value)}: ${each.statements.map(showStatement).join(" ")}`);
      return `switch ${show(node.value)} {${cases.join(" | ")}}`;
    }
    case "return":
      return `return ${maybe(node.value)};`;
    case "goto":
    case "label":
      return `${node.kind} ${node.label};`;
    case "try":
      return `try ${[node.body, ...node.handlers].map(showStatement).join(" catch ")}`;
    case "asm":
      return `asm(${node.code} : ${all(node.outputs)} : ${all(node.inputs)});`;
    case "unreadable":
      return `unreadable(${node.names.join(" ")});`;
    default:
      return `${node.kind};`;
  }
}

export function showDeclaration(node: ir.Declaration): string {
  const parameters = node.templateParameters?.map(
    (each) =>
      `${each.isPack ? "..." : ""}${each.name}${each.type ? `: ${showType(each.type)}` : ""}` +
      (each.fallback ? ` or ${showArgument(each.fallback)}` : ""),
  );
  const own = showPart({ text: node.name, templateArguments: node.specialisation });
  const name = (parameters ? `<${parameters.join(", ")}>` : "") + [...node.scope, own].join("::");
  const flags = (set: Record<string, unknown>) =>
    Object.keys(set)
      .flatMap((flag) => (set[flag] ? `${flag} ` : []))
      .join("");
  switch (node.kind) {
    case "alias":
      return `alias ${name} = ${showType(node.type)};`;
    case "record": {
      const head = flags({ union: node.isUnion, opaque: node.hasUnknownLayout });
      const aligned = node.alignment ? ` aligned ${show(node.alignment)}` : "";
      const bases = node.bases.map((base) => ` : ${showType(base)}`).join("");
      return `${head}record ${name}${aligned}${bases} {${node.members.map(showDeclaration).join(" ")}}`;
    }
    case "variable": {
      const head = flags({
        static: node.isStatic,
        extern: node.isExtern,
        constant: node.isConstant,
        [`${node.space}`]: node.space,
      });
      const value = node.initialiser ? ` = ${show(node.initialiser)}` : "";
      return `${head}${name}: ${showType(node.type)}${value}${node.constructorArguments ? `(${all(node.constructorArguments)})` : ""};`;
    }
    case "function": {
      const head = flags({ damaged: node.isDamaged, static: node.isStatic, [node.space]: true });
      const list = node.parameters.map(showDeclaration).join(" ") + (node.isVariadic ? "..." : "");
      const bounds = node.maxThreads ? ` bounds ${show(node.maxThreads)}` : "";
      const initialisers = node.initialisers.map((each) => ` ${each.name}(${all(each.args)})`).join("");
      return `${head}${name}(${list}): ${showType(node.returns)}${bounds}${initialisers}${node.body ? ` ${showStatement(node.body)}` : ";"}`;
    }
  }
}
