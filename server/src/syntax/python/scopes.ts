// Names, and what is assigned to them.
import { textAt } from "../../source/file";
import { unpackShape } from "./arrays";
import { allowShared } from "./compilers";
import { evaluate } from "./expressions";
import { setEntry } from "./library";
import type { Machine } from "./machine";
import { named, spellingAt } from "./numbers";
import { child, childText, type PythonNode } from "./parser";
import { constantOf, itemsOf, touch, unknownAt, type Scope, type Value } from "./values";

/** A name that the program does not define is one of Python's own, or comes from a module out of sight. */
export function lookUp(scope: Scope, name: string): Value {
  for (let each: Scope | undefined = scope; each; each = each.parent) {
    const value = each.variables.get(name);
    if (value) return value;
  }
  return { kind: "library", path: name };
}

/** A number or an array takes the name, so that a finding can speak of it. */
export function nameAfter(target: PythonNode, value: Value): Value {
  if (value.kind === "array" || value.kind === "unknown") value.name ??= spellingAt(target);
  return value.kind === "number" ? named(spellingAt(target), target, value) : value;
}

export function assign(m: Machine, target: PythonNode | undefined, value: Value, scope: Scope): void {
  if (!target) return;
  switch (target.type) {
    case "identifier": {
      const name = textAt(target);
      return m.write((scope.outer?.get(name) ?? scope).variables, name, nameAfter(target, value));
    }
    case "attribute": {
      const holder = evaluate(m, child(target, "object")!, scope);
      if (childText(target, "attribute") === "max_dynamic_shared_size_bytes")
        allowShared(m, holder, { value, at: target });
      if (holder.kind !== "instance") for (const each of [holder, value]) touch(each);
      const unknown = holder.kind === "unknown" ? (holder.attributes ??= new Map<string, Value>()) : undefined;
      const fields = holder.kind === "instance" ? holder.fields : holder.kind === "class" ? holder.members : unknown;
      return fields && m.write(fields, childText(target, "attribute"), nameAfter(target, value));
    }
    case "subscript": {
      const holder = evaluate(m, child(target, "value")!, scope);
      const index = evaluate(m, child(target, "subscript")!, scope);
      if (holder.kind === "mapping") return setEntry(m, holder, index, value);
      if (holder.kind !== "sequence") return [holder, value].forEach((each) => touch(each));
      const position = constantOf(index) ?? NaN;
      const isKnown = Number.isInteger(position) && holder.items.at(position) && !holder.isPartial;
      return isKnown ? m.rewrite(holder, holder.items.with(position, value)) : m.rewrite(holder, [], true);
    }
    case "as_pattern_target":
      return assign(m, target.children[0], value, scope);
    default:
      return unpack(m, target, value, scope);
  }
}

function unpack(m: Machine, { children }: PythonNode, value: Value, scope: Scope): void {
  const spread = children.findIndex(({ type }) => type === "list_splat_pattern");
  const isShape = value.kind === "shape" && spread < 0 && children[0];
  const items = isShape ? unpackShape(value.shape, children.length, children[0]!) : (itemsOf(value) ?? []);
  for (const [index, target] of children.entries()) {
    const position = spread >= 0 && index > spread ? index - children.length : index;
    const item = index === spread ? undefined : items.at(position);
    assign(m, index === spread ? target.children[0] : target, item ?? unknownAt(target), scope);
  }
}
