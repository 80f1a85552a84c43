import type { Declaration, VariableDeclaration } from "../../syntax/ir";
import type { ConstantCall } from "./constant-calls";
import type { Declared } from "./scope";

/** The names that a computation looked up, with what it found. */
export type Dependencies = Map<string, readonly Declaration[]>;

const NONE: readonly Declaration[] = [];
/** Stands for a look-up that only asked whether the name is a function's. */
const ANY_FUNCTION: readonly Declaration[] = [];
const labels = new WeakMap<Declaration, string>();

function areFunctions(declarations: readonly Declaration[]): boolean {
  return declarations.length > 0 && declarations.every(({ kind }) => kind === "function");
}

/** Whether the scope is the first `depth` names of the namespace, and then the qualifiers. */
function isScope(
  scope: readonly string[],
  namespace: readonly string[],
  depth: number,
  qualifiers: readonly string[],
): boolean {
  if (scope.length !== depth + qualifiers.length) return false;
  return scope.every((name, i) => name === (i < depth ? namespace[i] : qualifiers[i - depth]));
}

/** A unit's top-level declarations by name. It notes each look-up, so that results can be kept until those change. */
export class Program {
  private readonly byName = new Map<string, Declaration[]>();
  private owners?: Map<string, Set<string>>;
  private noted?: Dependencies;
  /** These three last for one tracked computation, which has noted what their answers rest on. */
  private readonly plainMeanings = new Map<string, Declared | null>();
  private readonly withMembers = new Map<string, readonly Declaration[]>();
  readonly constantCalls: Map<string, ConstantCall> = new Map();

  constructor(
    private readonly declarations: readonly Declaration[],
    private readonly pathOf: (declaration: Declaration) => string,
  ) {
    for (const declaration of declarations) {
      const named = this.byName.get(declaration.name);
      if (named) named.push(declaration);
      else this.byName.set(declaration.name, [declaration]);
    }
  }

  /** Tells a function from all others, and stays the same when its body is edited. */
  labelOf(declaration: Declaration): string {
    const position = this.byName.get(declaration.name)?.indexOf(declaration) ?? -1;
    let label = labels.get(declaration);
    if (!label) labels.set(declaration, (label = `${this.pathOf(declaration)} ${declaration.name}`));
    return position === 0 ? label : `${label} ${position < 0 ? `#${identityOf(declaration)}` : position}`;
  }

  named(name: string): readonly Declaration[] {
    const found = this.byName.get(name) ?? NONE;
    this.noted?.set(name, found);
    return found;
  }

  /** With the fields and methods of that name. */
  everyNamed(name: string): readonly Declaration[] {
    if (!this.owners) {
      this.owners = new Map();
      for (const record of this.declarations)
        for (const member of record.kind === "record" ? record.members : [])
          if (!this.owners.get(member.name)?.add(record.name)) this.owners.set(member.name, new Set([record.name]));
    }
    if (!this.owners.has(name)) return this.named(name);
    if (this.withMembers.has(name)) return this.withMembers.get(name)!;
    const records = [...this.owners.get(name)!].flatMap((owner) => this.named(owner));
    const members = records.flatMap((each) => (each.kind === "record" ? each.members : []));
    const all = [...this.named(name), ...members.filter((member) => member.name === name)];
    this.withMembers.set(name, all);
    return all;
  }

  meaningOf(name: string, qualifiers: readonly string[], namespace: readonly string[]): Declared | undefined {
    const known = qualifiers.length === 0 ? this.plainMeanings.get(name) : undefined;
    if (known !== undefined) return known ?? undefined;
    const declarations = this.resolve(name, qualifiers, namespace);
    const meaning: Declared | undefined =
      declarations.length > 0 ? { kind: "declared", declarations, scope: undefined } : undefined;
    if (qualifiers.length === 0 && declarations === this.named(name)) this.plainMeanings.set(name, meaning ?? null);
    return meaning;
  }

  /** The declarations that `qualifiers::name` can mean when it is written in `namespace`. */
  resolve(name: string, qualifiers: readonly string[], namespace: readonly string[]): readonly Declaration[] {
    const all = this.named(name);
    if (all.length === 0 || (qualifiers.length === 0 && all.every(({ scope }) => scope.length === 0))) return all;
    for (let depth = namespace.length; depth >= 0; depth--) {
      const found = all.filter(({ scope }) => isScope(scope, namespace, depth, qualifiers));
      if (found.length > 0) return found;
    }
    // A `using namespace` may have brought it in.
    return all.filter(({ scope }) =>
      qualifiers.length > 0 ? scope.at(-1) === qualifiers.at(-1) : !this.isRecord(scope.at(-1)),
    );
  }

  /** Counts as a look-up only if there are any, so that functions of that name may change freely. */
  variablesNamed(name: string): VariableDeclaration[] {
    const hasAny = this.byName.get(name)?.some(({ kind }) => kind === "variable");
    return hasAny ? this.named(name).filter((declaration) => declaration.kind === "variable") : [];
  }

  /** Counts as a look-up that holds however the function is edited. */
  isFunction(name: string): boolean {
    const isFunction = areFunctions(this.byName.get(name) ?? NONE);
    if (isFunction && this.noted && !this.noted.has(name)) this.noted.set(name, ANY_FUNCTION);
    return isFunction;
  }

  isRecord(name: string | undefined): boolean {
    return name !== undefined && this.named(name).some(({ kind }) => kind === "record");
  }

  track<Result>(compute: () => Result): { result: Result; dependencies: Dependencies } {
    const dependencies: Dependencies = new Map();
    this.noted = dependencies;
    this.plainMeanings.clear();
    this.withMembers.clear();
    this.constantCalls.clear();
    try {
      return { result: compute(), dependencies };
    } finally {
      this.noted = undefined;
    }
  }

  /** @param isAlike Whether an edited declaration is as good as the old one, which it then replaces. */
  satisfies(dependencies: Dependencies, isAlike?: (old: Declaration, now: Declaration) => boolean): boolean {
    for (const [name, then] of dependencies) {
      const now = this.byName.get(name) ?? NONE;
      if (then === ANY_FUNCTION ? !areFunctions(now) : now.length !== then.length) return false;
      for (let i = 0; i < then.length; i++) {
        if (now[i] === then[i]) continue;
        if (!isAlike?.(then[i]!, now[i]!)) return false;
      }
      if (then !== ANY_FUNCTION) dependencies.set(name, now);
    }
    return true;
  }
}

const identities = new WeakMap<object, number>();
let nextIdentity = 0;

/** A number for use in cache keys. */
export function identityOf(node: object): number {
  let identity = identities.get(node);
  if (identity === undefined) identities.set(node, (identity = nextIdentity++));
  return identity;
}
