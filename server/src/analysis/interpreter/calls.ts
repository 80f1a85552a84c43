// Calls. A function whose body is in sight is run in place.
import type { Call, Declaration, Expression, FunctionDeclaration, Name, Span } from "../../syntax/ir";
import { GUESSED } from "../values/basis";
import { GUESS } from "../guesses";
import { BUILT_IN_TYPES, UNKNOWN_TYPE, type Type } from "../values/types";
import { LAMBDA, valueFrom, type FunctionValue, type Value } from "../values/value";
import { callCommon } from "./common-library";
import { callOnce } from "./constant-calls";
import { bindVariable } from "./declarations";
import { conditionOf, evaluate, placeOf } from "./expressions";
import type { ForeignCall, Frame, Machine } from "./machine";
import { lookUp, membersNamed, NO_QUALIFIERS, placeOfName, thisObject } from "./names";
import { initialiseMembers, newTemporary, overrideOf } from "./objects";
import { chooseOverload, parameterType } from "./overloads";
import { evaluateArguments, onlyExpands } from "./packs";
import { addressOf, contentsOf, dereference, fieldOf, read, temporary, type Place } from "./places";
import { Scope, type Declared, type TemplateValue } from "./scope";
import { namesIn } from "./shapes";
import { execute, leaveFunction } from "./statements";
import { templateValues } from "./templates";
import { namedType, resolveType } from "./type-resolution";

export interface CallSite {
  readonly span: Span;
  readonly name: Name;
  readonly args: readonly Place[];
  readonly argSpans: readonly Span[];
  readonly templateArguments: readonly TemplateValue[];
  readonly receiver?: Place;
}

const MAX_CALL_DEPTH = 24;
const MAX_RECURSION = 2;

function on(receiver: Place | undefined, { span, name, args, argSpans, templateArguments }: CallSite): CallSite {
  return { span, name, args, argSpans, templateArguments, receiver };
}

function canEnter(m: Machine, declaration: FunctionDeclaration, call: CallSite): boolean {
  if (!declaration.body || declaration.isDamaged || declaration.space === "global") return false;
  let recursion = 0;
  for (let frame = m.frame; frame; frame = frame.caller) if (frame.declaration === declaration) recursion++;
  if (recursion >= MAX_RECURSION) return false;
  const isTooDeep = (m.frame?.depth ?? 0) >= MAX_CALL_DEPTH;
  if (isTooDeep) m.onTooDeep?.();
  return !isTooDeep && !m.passesOver?.(declaration, call);
}

/** What the user states narrows the open values. Where the program's own values break it, those are judged. */
export function assumeStated(m: Machine, stated?: readonly Expression[]): void {
  if (!stated) return;
  for (const condition of stated) {
    const holds = conditionOf(m, condition);
    if (holds.scalar !== 0 || holds.basis & GUESSED) m.assume(holds, condition.span);
  }
}

/** Runs a function's body. `outer` holds its template arguments, and `defaults` its default arguments. */
export function invoke(
  m: Machine,
  declaration: FunctionDeclaration,
  outer: Scope,
  call: { readonly span?: Span; readonly args: readonly Place[]; readonly receiver?: Place },
  defaults: FunctionDeclaration = declaration,
): Place {
  const { frame: caller, stackSize, scope: callerScope } = m;
  const { span = declaration.span, receiver } = call;
  const self = receiver && addressOf(m, receiver);
  // It may stand in for an object that was lost track of, which keeps what the method allocates.
  if (receiver?.kind === "temporary" && self?.kind === "address") m.loseVariable?.(self.place.cell);
  const scope = (m.scope = new Scope(outer));
  if (self) scope.bind("this", temporary(self));
  const isReference = declaration.returns.kind === "reference";
  const type = isReference ? UNKNOWN_TYPE : resolveType(m, declaration.returns);
  const result = m.newLocal("", type, valueFrom(m.unknown, type));
  const stackBase = m.stackSize;
  for (let i = 0; i < declaration.parameters.length; i++) {
    const parameter = declaration.parameters[i]!;
    const declared = parameterType(m, parameter.type);
    const fallback = defaults.parameters[i]?.initialiser;
    bindVariable(
      m,
      parameter,
      call.args[i] ?? temporary(fallback ? evaluate(m, fallback) : valueFrom(m.unknown, declared)),
      declared,
    );
  }
  const extras = call.args.slice(declaration.parameters.length);
  if (declaration.pack && onlyExpands(declaration)) scope.pack = { name: declaration.pack, places: extras };
  else for (const extra of extras) m.lose?.(read(m, extra));

  const depth = (caller?.depth ?? 0) + 1;
  const frame: Frame = {
    declaration,
    caller,
    call: call.span,
    chain: undefined,
    depth,
    scope,
    stackBase,
    result: result.cell,
    returns: [],
    gotos: undefined,
    targets: [],
  };
  m.frame = frame;
  m.onEnter?.(frame);
  m.structured(false, () => {
    const record = outer.parent?.record;
    if (self && record?.name === declaration.name)
      initialiseMembers(m, dereference(m, self, span), record, span, declaration);
    assumeStated(m, declaration.stated);
    execute(m, declaration.body!);
    leaveFunction(m);
    m.stackSize = stackBase;
    m.resume(frame.returns);
  });
  const value = contentsOf(m, result);
  m.frame = caller;
  m.scope = callerScope;
  m.stackSize = receiver?.kind === "temporary" && isReference ? stackBase : stackSize;
  return isReference ? dereference(m, value, span) : temporary(value);
}

function callForeign(m: Machine, call: CallSite, prototype?: FunctionDeclaration, returns: Type = UNKNOWN_TYPE): Place {
  const { span, name: parts, templateArguments, args, argSpans, receiver } = call;
  const qualifiers = parts.length > 1 ? parts.slice(0, -1).map(({ text }) => text) : NO_QUALIFIERS;
  const name = parts.at(-1)!.text;
  const foreign: ForeignCall = {
    span,
    name,
    qualifiers,
    templateArguments,
    args,
    argSpans,
    receiver,
    prototype,
    returns,
  };
  return (call.receiver ? undefined : callCommon(m, foreign)) ?? temporary(m.callForeign(foreign));
}

/** The type of what a place holds, which is known more exactly than that of an `auto` field. */
function typeHeld(m: Machine, place: Place): Type {
  return place.kind === "variable" && place.type === UNKNOWN_TYPE ? contentsOf(m, place).type : place.type;
}

export function callDeclared(m: Machine, meaning: Declared, call: CallSite): Place {
  const overload = chooseOverload(
    m,
    meaning,
    call.templateArguments,
    call.args.map((arg) => typeHeld(m, arg)),
  );
  if (!overload) return callForeign(m, call);
  const { declaration, scope, prototype } = overload;
  if (canEnter(m, declaration, call)) {
    const run = (): Place => invoke(m, declaration, scope, call, prototype);
    return m.enter ? m.enter(declaration, run) : run();
  }
  return callForeign(
    m,
    call,
    declaration,
    m.within(scope, () => resolveType(m, declaration.returns)),
  );
}

export function callMethod(m: Machine, receiver: Place, call: CallSite): Place {
  const { text } = call.name.at(-1)!;
  const type = typeHeld(m, receiver);
  if (type.kind === "record" && type.fields.has(text)) return callValue(m, fieldOf(m, receiver, text, call.span), call);
  const methods = type.kind === "record" ? membersNamed(m, type, text) : undefined;
  if (methods) return callDeclared(m, methods, on(receiver, call));
  const key = text === "at" && call.args[0] ? read(m, call.args[0]) : undefined;
  return m.elementOfForeign?.(receiver, text, call.span, key) ?? callForeign(m, on(receiver, call));
}

function callFunctionValue(m: Machine, callee: FunctionValue, call: CallSite): Place {
  const { closure, name, templateArguments } = callee;
  if (!closure) return callNamed(m, { ...call, name, templateArguments });
  if (!canEnter(m, closure.declaration, call)) return callForeign(m, call, closure.declaration);
  return invoke(m, closure.declaration, new Scope(closure.scope), call);
}

/** Calls a function that a library was given. */
export function callWith(m: Machine, callee: FunctionValue, values: readonly Value[], span: Span): void {
  callFunctionValue(m, callee, {
    span,
    name: callee.name,
    args: values.map(temporary),
    argSpans: [],
    templateArguments: [],
  });
}

function callValue(m: Machine, callee: Place, call: CallSite): Place {
  const value: Value | undefined = callee.kind === "memory" ? undefined : read(m, callee);
  if (value?.kind === "function") return callFunctionValue(m, value, call);
  const lambda = value?.kind === "aggregate" ? value.parts.get(LAMBDA) : undefined;
  if (value?.kind === "aggregate" && lambda?.kind === "function" && lambda.closure) {
    const scope = new Scope(lambda.closure.scope);
    for (const [name, captured] of value.parts) scope.bind(name, temporary(captured));
    return callFunctionValue(m, { ...lambda, closure: { ...lambda.closure, scope } }, call);
  }
  return callMethod(m, callee, { ...call, name: [{ text: "operator()" }] });
}

const isType = ({ kind }: Declaration): boolean => kind === "record" || kind === "alias";
const isFunction = ({ kind }: Declaration): boolean => kind === "function";

function callNamed(m: Machine, call: CallSite): Place {
  const { name, span, args } = call;
  const meaning = lookUp(m, name);
  const namesType = meaning
    ? meaning.kind === "type" || (meaning.kind === "declared" && meaning.declarations.some(isType))
    : BUILT_IN_TYPES.has(name.at(-1)!.text);
  if (namesType) return temporary(newTemporary(m, namedType(m, name) ?? UNKNOWN_TYPE, args, span));
  if (!meaning) return callForeign(m, call);
  if (meaning.kind === "declared" && meaning.declarations.some(isFunction)) {
    if (!meaning.scope) return callOnce(m, meaning, call, callDeclared);
    const receiver = thisObject(m, call);
    const method = name.length === 1 ? overrideOf(m, meaning, receiver, name[0]!.text) : meaning;
    return callDeclared(m, method, on(receiver, call));
  }
  return callValue(m, placeOfName(m, { kind: "name", name, span }, meaning), call);
}

/** `SCOPE_EXIT(cudaFree(p))`, from a header that was not read, runs its code later. */
function defers(m: Machine, { callee, args }: Call): boolean {
  const isDeferring = callee.kind === "name" && args[0]?.kind === "call" && GUESS.defers(callee.name[0]!.text);
  return isDeferring && !lookUp(m, callee.name);
}

export function evaluateCall(m: Machine, expression: Call): Place {
  const { callee, args: expressions, span } = expression;
  if (defers(m, expression)) {
    for (const name of namesIn(expression)) {
      const binding = m.scope.find(name);
      if (binding?.kind === "variable") m.loseVariable?.(binding.cell);
    }
    return temporary(valueFrom(m.unknown));
  }
  const receiver = callee.kind === "name" ? undefined : placeOf(m, callee.kind === "member" ? callee.base : callee);
  const name = callee.kind === "name" ? callee.name : [callee.kind === "member" ? callee.member : { text: "" }];
  const { args, argSpans } = evaluateArguments(m, expressions);
  const templateArguments = templateValues(m, name.at(-1)!.templateArguments);
  const call: CallSite = { span, name, args, argSpans, templateArguments, receiver: undefined };
  if (!m.state.isLive) {
    const answer = receiver && callee.kind === "member" && m.ask?.(receiver, callee.member.text, args);
    return temporary(answer || valueFrom(m.unknown));
  }
  if (!receiver) return callNamed(m, call);
  if (callee.kind !== "member") return callValue(m, receiver, call);
  return callMethod(m, callee.isArrow ? dereference(m, read(m, receiver), span) : receiver, call);
}
