// Calls: the user's functions are entered, and a library's are looked up.
import { textAt, type Location } from "../../source/file";
import { callArrayMethod } from "./arrays";
import { callCompiledMethod, callEntry, noteOptIn } from "./compilers";
import { attributeOf, evaluate, memberOf } from "./expressions";
import { callCollectionMethod, callLibrary, callTextMethod, dictionaryOf } from "./library";
import type { Machine } from "./machine";
import { child, childText, type PythonNode } from "./parser";
import { nameAfter } from "./scopes";
import { execute } from "./statements";
import { computed, ingredientsOf } from "./texts";
import {
  argumentOf,
  itemsOf,
  mappingOf,
  NONE,
  sequenceOf,
  stringOf,
  touch,
  unknownAt,
  type Argument,
  type Call,
  type Instance,
  type Scope,
  type UserClass,
  type UserFunction,
  type Value,
} from "./values";

const MAX_DEPTH = 12;
const ASKS_SHAPE = /^(?:len|size|numel|dim)$|_like$/;
const MAKES_BLANK = /^(?:cupy|torch|pycuda\.gpuarray)\.empty(?:_like)?$|\.mem_alloc$/;

export function call(m: Machine, node: PythonNode, scope: Scope): Value {
  const callee = child(node, "function")!;
  const isMethod = callee.type === "attribute";
  const holder = evaluate(m, isMethod ? child(callee, "object")! : callee, scope);
  const name = childText(callee, "attribute");
  // To NumPy `size` is a number, and to PyTorch a method.
  const target = isMethod && name !== "size" ? attributeOf(m, holder, name, callee) : holder;
  const given = argumentsAt(m, node, callee, scope);
  noteOptIn(m, isMethod ? name : textAt(callee), holder, given);
  if (isMethod && name === "size") {
    const method = attributeOf(m, holder, "numel", callee);
    return method.kind === "method" ? invoke(m, { ...method, name }, given) : unknownAt(node);
  }
  return (target.kind === "library" && reflect(m, target.path, given, scope)) || invoke(m, target, given);
}

/** The built-in functions that look at the program itself, or call a part of it. */
function reflect(
  m: Machine,
  name: string,
  { args: [first, second, third], at }: Call,
  scope: Scope,
): Value | undefined {
  const attribute = stringOf(second?.value);
  if (name === "getattr") return first && attribute ? attributeOf(m, first.value, attribute, at) : undefined;
  if (/^(?:setattr|object\.__setattr__)$/.test(name) && first?.value.kind === "instance" && attribute && third) {
    m.write(first.value.fields, attribute, third.value);
    return NONE;
  }
  if (name === "map" && first && second) {
    const items = itemsOf(second.value);
    const applied = (value: Value): Value =>
      invoke(m, first.value, { at, callee: at, args: [{ value, at }], keywords: new Map() });
    return items && sequenceOf(items.map(applied));
  }
  if (name === "super") {
    const self = [...scope.variables.values()][0];
    const bases = m.stack.at(-1)?.owner?.bases ?? [];
    return self?.kind === "instance" ? { ...self, of: { kind: "class", members: new Map(), bases } } : undefined;
  }
  if (!/^(?:locals|globals|vars)$/.test(name) || first) return undefined;
  let from = scope;
  while (name === "globals" && from.parent) from = from.parent;
  return mappingOf([...from.variables].map(([key, value]) => [computed(key, at), value]));
}

function argumentsAt(m: Machine, node: PythonNode, callee: Location, scope: Scope): Call {
  const list = child(node, "arguments");
  const args: Argument[] = [];
  const keywords = new Map<string, Argument>();
  let known = Infinity;
  let isOpen = false;
  for (const each of list?.type === "argument_list" ? list.children : list ? [list] : []) {
    const at = child(each, "value") && each.type === "keyword_argument" ? child(each, "value")! : each;
    const value = evaluate(m, (/_splat$/.test(each.type) && each.children[0]) || at, scope);
    if (each.type === "keyword_argument") keywords.set(childText(each, "name"), { value, at });
    else if (each.type === "dictionary_splat") {
      if (value.kind !== "mapping") isOpen = true;
      else for (const [key, entry] of value.entries) keywords.set(key, { value: entry, at });
    } else {
      const items = each.type === "list_splat" ? itemsOf(value) : [value];
      if (!items) known = Math.min(known, args.length);
      for (const item of items ?? []) args.push({ value: item, at });
    }
  }
  return { at: node, callee, args: args.slice(0, known), keywords, isOpen: isOpen || known < Infinity };
}

export function invoke(m: Machine, target: Value, given: Call): Value {
  const values = [target, ...[...given.args, ...given.keywords.values()].map(({ value }) => value)];
  const result = resultOf(m, target, given);
  const name = target.kind === "library" ? target.path : target.kind === "method" ? target.name : "";
  const isFollowed = result && (/^(?:function|class|instance)$/.test(target.kind) || ASKS_SHAPE.test(name));
  if (!isFollowed) for (const value of values) touch(value);
  if (result?.kind === "array" && MAKES_BLANK.test(name)) result.isBlank = true;
  if (result) return result;
  const [first, second] = given.args;
  const passed = itemsOf(argumentOf(given, 1, "args")?.value)?.map((value) => ({ value, at: (second ?? given).at }));
  // A timer calls what it is given, and does so now, while the names that it uses still have these values.
  if (first && /^(?:function|entry)$/.test(first.value.kind)) {
    const takesNothing =
      first.value.kind === "function" && !child(first.value.definition.node, "parameters")?.children[0];
    const isTimed = passed && target.kind === "library" && target.path.endsWith(".benchmark");
    if (takesNothing || isTimed)
      resultOf(m, first.value, { at: given.at, callee: first.at, args: isTimed ? passed : [], keywords: new Map() });
  }
  return { ...unknownAt(given.at), ingredients: [...new Set(values.flatMap(ingredientsOf))] };
}

function resultOf(m: Machine, target: Value, given: Call): Value | undefined {
  switch (target.kind) {
    case "function":
      return enter(m, target.definition, target.self, given);
    case "class":
      return construct(m, target, given);
    case "instance": {
      // A module of PyTorch's is called for its `forward`.
      const name = ["__call__", "forward"].find((each) => target.of && memberOf(target.of, each)?.kind === "function");
      return name === undefined ? undefined : resultOf(m, attributeOf(m, target, name, given.at), given);
    }
    case "library":
      return callLibrary(m, target.path, given);
    case "entry":
      return callEntry(m, target, given);
    case "method": {
      const { receiver, name } = target;
      if (receiver.kind === "text") return callTextMethod(m, receiver, name, given);
      if (receiver.kind === "array") return callArrayMethod(receiver, name, given);
      if (receiver.kind === "sequence" || receiver.kind === "mapping")
        return callCollectionMethod(m, receiver, name, given);
      return callCompiledMethod(m, receiver, name, given);
    }
    default:
      return undefined;
  }
}

function construct(m: Machine, of: UserClass, given: Call): Instance | undefined {
  const instance: Instance = { kind: "instance", fields: new Map(), of };
  const initialiser = memberOf(of, "__init__");
  if (initialiser?.kind === "function") enter(m, initialiser.definition, instance, given);
  // A dataclass. Its defaults may not hold where it is given values by position.
  else if (given.args.length > 0) return undefined;
  else {
    for (const [name, { value }] of given.keywords) instance.fields.set(name, value);
    finishFields(m, of, instance, given);
  }
  return instance;
}

/** Runs what dataclasses, attrs and Pydantic call once the fields are set. */
function finishFields(m: Machine, of: UserClass, instance: Instance, given: Call | undefined): void {
  for (const name of ["__post_init__", "__attrs_post_init__", "model_post_init"]) {
    const hook = memberOf(of, name);
    if (hook?.kind === "function") enter(m, hook.definition, instance, given);
  }
}

/** Without `given`, the caller is out of sight: a parameter has its default, or else any value. */
function enter(
  m: Machine,
  definition: UserFunction,
  self: Value | undefined,
  given: Call | undefined,
): Value | undefined {
  const { node } = definition;
  if (m.stack.length >= MAX_DEPTH || m.stack.some((each) => each.node === node)) return undefined;
  const scope: Scope = { variables: new Map(), parent: definition.scope, outer: new Map() };
  const args = [...(self ? [self] : []), ...(given?.args.map(({ value }) => value) ?? [])];
  const keywords = new Map(given?.keywords);
  for (const parameter of child(node, "parameters")?.children ?? []) {
    const inner = parameter.type === "typed_parameter" ? parameter.children[0]! : parameter;
    const target = child(inner, "name") ?? inner.children[0] ?? inner;
    if (target.type !== "identifier") continue;
    const [name, usual] = [textAt(target), child(parameter, "value")];
    const passed = (): Value | undefined => args.shift() ?? keywords.get(name)?.value;
    const left = (): Value =>
      usual && !given?.isOpen ? evaluate(m, usual, definition.scope) : { ...unknownAt(target), isInput: !given };
    const isWhole = given && !given.isOpen;
    const rest = (): Value => (isWhole ? dictionaryOf({ args: [], keywords }) : unknownAt(target));
    if (inner.type === "list_splat_pattern") scope.variables.set(name, sequenceOf(args.splice(0), !isWhole));
    else if (inner.type === "dictionary_splat_pattern") scope.variables.set(name, rest());
    else scope.variables.set(name, nameAfter(target, passed() ?? left()));
    keywords.delete(name);
  }
  m.entered.add(node);
  m.stack.push(definition);
  try {
    const body = child(node, "body");
    if (!body || node.type === "lambda") return body && evaluate(m, body, scope);
    const exit = execute(m, body, scope);
    return exit ? exit.value : /\byield\b/.test(textAt(body)) ? undefined : NONE;
  } finally {
    m.stack.pop();
  }
}

/** For a function that nothing in sight calls. A method gets an object that was made in the same way. */
export function enterAlone(m: Machine, definition: UserFunction): void {
  const { owner, decorators } = definition;
  if (!owner || decorators.includes("staticmethod")) return void enter(m, definition, undefined, undefined);
  const instance: Instance = { kind: "instance", fields: new Map(), of: owner };
  const initialiser = memberOf(owner, "__init__");
  if (initialiser?.kind === "function" && initialiser.definition !== definition)
    enter(m, initialiser.definition, instance, undefined);
  else if (!initialiser && !childText(definition.node, "name").includes("post_init"))
    finishFields(m, owner, instance, undefined);
  enter(m, definition, decorators.includes("classmethod") ? owner : instance, undefined);
}
