// The small typed tree that the analysis reads. Nodes are immutable and shared between edits.

/**
 * Tokens `first` to `last` of a top-level chunk. A span holds no file offset, so that a chunk whose text did not
 * change keeps its nodes, and what was computed from them, when lines move. `TranslationUnit.locate` resolves it.
 */
export interface Span {
  readonly chunk: object;
  readonly first: number;
  readonly last: number;
}

interface Node<Kind extends string> {
  readonly kind: Kind;
  readonly span: Span;
}

/** `a::b<4>::c` has three parts. A destructor is `~Name`, an operator `operator[]` or `operator+`. */
export type Name = readonly NamePart[];

export interface NamePart {
  readonly text: string;
  readonly templateArguments?: readonly TemplateArgument[];
}

/** A bare name could be either; it is lowered as a named type and the analysis decides. */
export type TemplateArgument =
  { readonly kind: "type"; readonly type: TypeSyntax } | { readonly kind: "value"; readonly value: Expression };

/**
 * Built-in types are named types of one part, spelt one way: `bool`, `void`, `char`, `signed char`, `unsigned char`,
 * `short`, `unsigned short`, `int`, `unsigned int`, `long`, `unsigned long`, `long long`, `unsigned long long`,
 * `float`, `double`, `long double`. Where `long` has 32 bits, it is spelt `int`.
 */
export type TypeSyntax =
  | { readonly kind: "named"; readonly name: Name; readonly isConst: boolean; readonly isVolatile: boolean }
  | { readonly kind: "pointer"; readonly to: TypeSyntax }
  | { readonly kind: "reference"; readonly to: TypeSyntax }
  | { readonly kind: "array"; readonly of: TypeSyntax; readonly length?: Expression }
  /** A struct or union defined in place, with or without a name. */
  | { readonly kind: "record"; readonly record: RecordDeclaration }
  | { readonly kind: "decltype"; readonly of: Expression }
  | { readonly kind: "auto" }
  /** Function types, and whatever else is not modelled. */
  | { readonly kind: "unknown" };

export type ArithmeticOperator = "+" | "-" | "*" | "/" | "%" | "<<" | ">>" | "&" | "|" | "^";
export type ComparisonOperator = "<" | "<=" | ">" | ">=" | "==" | "!=";
export type BinaryOperator = ArithmeticOperator | ComparisonOperator | "&&" | "||" | ",";

export interface NumberLiteral extends Node<"number"> {
  readonly value: number;
  /** A built-in type's name: `true` is a `bool`, `'a'` a `char`, `1ull` an `unsigned long long`. */
  readonly type: string;
}

export interface NameExpression extends Node<"name"> {
  readonly name: Name;
}

export interface Unary extends Node<"unary"> {
  readonly operator: "-" | "+" | "!" | "~" | "*" | "&";
  readonly operand: Expression;
}

export interface Update extends Node<"update"> {
  readonly operator: "++" | "--";
  readonly isPrefix: boolean;
  readonly target: Expression;
}

export interface Binary extends Node<"binary"> {
  readonly operator: BinaryOperator;
  readonly left: Expression;
  readonly right: Expression;
}

export interface Assignment extends Node<"assign"> {
  /** `+` for `+=`; absent for a plain `=`. */
  readonly operator?: ArithmeticOperator;
  readonly target: Expression;
  readonly value: Expression;
}

export interface Conditional extends Node<"conditional"> {
  readonly condition: Expression;
  readonly then: Expression;
  readonly otherwise: Expression;
}

/** Also `dim3(1, 2)` and `Foo(x)`: the analysis finds that the callee names a type. `float(x)` is a cast. */
export interface Call extends Node<"call"> {
  readonly callee: Expression;
  readonly args: readonly Expression[];
}

export interface LaunchExpression extends Node<"launch"> {
  readonly callee: Expression;
  /** What stands between `<<<` and `>>>`. */
  readonly configuration: readonly Expression[];
  readonly args: readonly Expression[];
}

export interface Index extends Node<"index"> {
  readonly base: Expression;
  readonly index: Expression;
}

export interface Member extends Node<"member"> {
  readonly base: Expression;
  readonly member: NamePart;
  readonly isArrow: boolean;
}

/** Every cast: C style, functional on a built-in type, and the four named ones. */
export interface Cast extends Node<"cast"> {
  readonly type: TypeSyntax;
  readonly operand: Expression;
}

export interface SizeOf extends Node<"sizeof"> {
  readonly of: TemplateArgument;
}

export interface New extends Node<"new"> {
  /** For `new T[n]` this is `T`, and `count` is `n`. */
  readonly type: TypeSyntax;
  readonly count?: Expression;
  readonly args: readonly Expression[];
  readonly placement: readonly Expression[];
}

export interface Delete extends Node<"delete"> {
  readonly operand: Expression;
}

/** `{1, 2}`, `Shape{1, 2}`, `(Shape){1, 2}` or `{.x = 1}`. */
export interface List extends Node<"list"> {
  readonly type?: TypeSyntax;
  readonly items: readonly { readonly field?: string; readonly value: Expression }[];
}

export interface Lambda extends Node<"lambda"> {
  readonly function: FunctionDeclaration;
}

/** `f(args)...` */
export interface Expansion extends Node<"expansion"> {
  readonly operand: Expression;
}

/** A construct that is not modelled. The analysis forgets what it knew of every name inside. */
export interface UnknownExpression extends Node<"unknown"> {
  readonly names: readonly string[];
}

/** Parentheses leave no node. `NULL` and `nullptr` are `null`; `this` is the name `this`. */
export type Expression =
  | NumberLiteral
  | (Node<"string"> & { /** Of its first literal, as it is spelt between the quotes. */ readonly text: string })
  | Node<"null">
  | NameExpression
  | Unary
  | Update
  | Binary
  | Assignment
  | Conditional
  | Call
  | LaunchExpression
  | Index
  | Member
  | Cast
  | SizeOf
  | New
  | Delete
  | List
  | Lambda
  | Expansion
  | UnknownExpression;

export interface Block extends Node<"block"> {
  readonly statements: readonly Statement[];
}

/** One source statement, such as `float *a, *b;`. It opens no scope. */
export interface Declare extends Node<"declare"> {
  readonly declarations: readonly Declaration[];
}

/** `assert(x)` and `static_assert(x)` are calls of those names. */
export interface ExpressionStatement extends Node<"expression"> {
  readonly expression: Expression;
}

/** `if (T x = f())` has the declaration as `init` and the name as `condition`. */
export interface If extends Node<"if"> {
  readonly init?: Statement;
  readonly condition: Expression;
  readonly then: Statement;
  readonly otherwise?: Statement;
}

/** `for`, `while` and `do`. */
export interface Loop extends Node<"loop"> {
  readonly init?: Statement;
  readonly condition?: Expression;
  readonly step?: Expression;
  readonly body: Statement;
  readonly testsAfterBody: boolean;
}

export interface RangeLoop extends Node<"range-loop"> {
  readonly variable: VariableDeclaration;
  readonly range: Expression;
  readonly body: Statement;
}

export interface Switch extends Node<"switch"> {
  readonly value: Expression;
  /** In order, each falling into the next. `default` has no `value`, and a range has a `last` one too. */
  readonly cases: readonly {
    readonly value?: Expression;
    readonly last?: Expression;
    readonly statements: readonly Statement[];
  }[];
}

export interface Return extends Node<"return"> {
  readonly value?: Expression;
}

export interface Goto extends Node<"goto"> {
  readonly label: string;
}

/** Stands in its block just before the statement that it labels. */
export interface Label extends Node<"label"> {
  readonly label: string;
}

export interface Try extends Node<"try"> {
  readonly body: Block;
  readonly handlers: readonly Block[];
}

export interface Assembly extends Node<"asm"> {
  readonly code: string;
  readonly outputs: readonly Expression[];
  readonly inputs: readonly Expression[];
}

/** A statement that did not parse. */
export interface Unreadable extends Node<"unreadable"> {
  readonly names: readonly string[];
}

/** A lone `;` is an empty block. */
export type Statement =
  | Block
  | Declare
  | ExpressionStatement
  | If
  | Loop
  | RangeLoop
  | Switch
  | Node<"break">
  | Node<"continue">
  | Node<"throw">
  | Return
  | Goto
  | Label
  | Try
  | Assembly
  | Unreadable;

interface Named<Kind extends string> extends Node<Kind> {
  /** The last part alone; empty where there is no name. */
  readonly name: string;
  readonly nameSpan: Span;
  /** Enclosing namespaces, then written qualifiers: `["ns", "Buffer"]` for `Buffer::size` in `ns`. Empty if local. */
  readonly scope: readonly string[];
}

export interface TemplateParameter {
  readonly name: string;
  /** The value's type; absent for `typename T`. */
  readonly type?: TypeSyntax;
  readonly fallback?: TemplateArgument;
  readonly isPack: boolean;
}

interface Templated {
  /** Absent unless it is a template; empty for `template <>`. */
  readonly templateParameters?: readonly TemplateParameter[];
  /** The `<float>` of a specialisation. */
  readonly specialisation?: readonly TemplateArgument[];
}

/** Also a parameter or a field. Each name of a structured binding is an `auto` with an unknown initialiser. */
export interface VariableDeclaration extends Named<"variable">, Templated {
  readonly type: TypeSyntax;
  readonly space?: "shared" | "constant" | "device" | "managed";
  readonly isStatic: boolean;
  readonly isExtern: boolean;
  /** `constexpr`, or `const` on the variable itself. */
  readonly isConstant: boolean;
  /** `= x` or `{x}`; a parameter's default. */
  readonly initialiser?: Expression;
  /** `T x(a, b)`. In a function body this is never taken for a function declaration. */
  readonly constructorArguments?: readonly Expression[];
}

export interface FunctionDeclaration extends Named<"function">, Templated {
  readonly space: "host" | "device" | "host-device" | "global";
  /** `void` for constructors and destructors. */
  readonly returns: TypeSyntax;
  readonly parameters: readonly VariableDeclaration[];
  /** `...` or a parameter pack, which `parameters` leaves out. */
  readonly isVariadic: boolean;
  /** The parameter pack's name. */
  readonly pack?: string;
  readonly isStatic: boolean;
  readonly isConstexpr: boolean;
  /** A constructor's `: a(x), b{y}`. */
  readonly initialisers: readonly { readonly name: string; readonly args: readonly Expression[] }[];
  /** The first argument of `__launch_bounds__`. */
  readonly maxThreads?: Expression;
  /** What `// warpwise-assume` comments above it state of its parameters. */
  readonly stated?: readonly Expression[];
  /** From a `// warpwise-arguments` comment above it. */
  readonly commandLine?: Expression;
  /** Absent for a prototype. */
  readonly body?: Block;
  /** Some of it did not parse, or it was cut short at an unclosed brace. */
  readonly isDamaged: boolean;
  /** The first piece that did not parse. */
  readonly damagedAt?: Span;
}

export interface RecordDeclaration extends Named<"record">, Templated {
  readonly isUnion: boolean;
  readonly bases: readonly TypeSyntax[];
  readonly members: readonly Declaration[];
  /** From `alignas` or `__align__`. */
  readonly alignment?: Expression;
  /** It has bit-fields, virtual functions, packing or unreadable members, so its size cannot be computed. */
  readonly hasUnknownLayout: boolean;
}

/** `typedef`, `using A = B`, and an enum's own name, which aliases its underlying type. */
export interface AliasDeclaration extends Named<"alias">, Templated {
  readonly type: TypeSyntax;
}

/** Enumerators are constant variables whose initialiser is written out: the one before, plus 1. */
export type Declaration = VariableDeclaration | FunctionDeclaration | RecordDeclaration | AliasDeclaration;
