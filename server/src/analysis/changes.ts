// What code that is not run may change, judged from its text.
import type { Expression } from "../syntax/ir";
import { childrenOf, type IrNode } from "../syntax/walk";
import { calleeName } from "./escapes";
import { onceEach } from "../source/remembering";
import { namesIn, simpleName } from "./interpreter/shapes";
import { changesNothing, isAccumulating } from "./device/functions";

export interface Changes {
  /** The variables that may get a fresh value, themselves or in what they point to. */
  readonly set: ReadonlySet<string>;
  /** Those that are only added to, or the like. */
  readonly updated: ReadonlySet<string>;
  /** Those whose value is taken whole. If it is a pointer, anything may be written through the copy. */
  readonly copied: ReadonlySet<string>;
  readonly hasUnknownCall: boolean;
}

type Role = "set" | "updated" | "copied" | "read";

function withoutAddress(node: Expression): Expression {
  return node.kind === "unary" && node.operator === "&" ? node.operand : node;
}

export const changesIn: (root: IrNode) => Changes = onceEach((root) => {
  const names = { set: new Set<string>(), updated: new Set<string>(), copied: new Set<string>() };
  let hasUnknownCall = false;
  const waiting: [IrNode, Role][] = [[root, "copied"]];
  const visit = (role: Role, ...nodes: IrNode[]): void => nodes.forEach((node) => waiting.push([node, role]));
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    const [node, role] = next;
    const inner = role === "copied" ? "read" : role;
    switch (node.kind) {
      case "name":
        if (role !== "read") names[role].add(node.name.at(-1)!.text);
        break;
      case "index":
        visit(inner, node.base);
        visit("copied", node.index);
        break;
      case "member":
        visit(node.isArrow ? inner : role, node.base);
        if (role === "set" || role === "updated") names[role].add(node.member.text);
        break;
      case "unary":
        visit(node.operator === "&" ? "set" : node.operator === "*" ? inner : "copied", node.operand);
        break;
      case "cast":
        visit(node.type.kind === "pointer" && role === "copied" ? "set" : role, node.operand);
        break;
      case "binary":
      case "conditional":
        visit(role, ...childrenOf(node));
        break;
      case "update":
        visit("updated", node.target);
        break;
      case "assign": {
        const name = simpleName(node.target);
        visit(node.operator || (name && namesIn(node.value).has(name)) ? "updated" : "set", node.target);
        visit("copied", node.value);
        break;
      }
      case "call": {
        const name = calleeName(node);
        const [first, ...rest] = node.args;
        if (first && isAccumulating(name)) {
          visit("updated", withoutAddress(first));
          visit("copied", ...rest);
        } else if (changesNothing(name)) visit("copied", ...node.args);
        else {
          hasUnknownCall = true;
          visit("set", ...childrenOf(node));
        }
        break;
      }
      case "variable":
        visit(node.type.kind === "named" && !node.constructorArguments ? "copied" : "set", ...childrenOf(node));
        break;
      case "asm":
        hasUnknownCall = true;
        visit("set", ...childrenOf(node));
        break;
      case "unknown":
      case "unreadable":
        hasUnknownCall = true;
        for (const name of node.names) names.set.add(name);
        break;
      default:
        visit("copied", ...childrenOf(node));
    }
  }
  return { ...names, hasUnknownCall };
});
