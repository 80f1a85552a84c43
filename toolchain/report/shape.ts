// Checks that parsed JSON has a type. Schema compilers are of no use here: the panel may not evaluate code.

export type Shape<T> = (value: unknown, path: string) => T;

export class ShapeError extends Error {
  constructor(readonly path: string) {
    super(path);
  }
}

function accept<T>(test: (value: unknown) => boolean): Shape<T> {
  return (value, path) => {
    if (!test(value)) throw new ShapeError(path);
    return value as T;
  };
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function isAmount(value: unknown): boolean {
  return typeof value === "number" && value >= 0 && value < Infinity;
}

export const text = accept<string>((value) => typeof value === "string");
export const flag = accept<boolean>((value) => typeof value === "boolean");
export const integer = accept<number>(Number.isInteger);
/** Finite, and not negative. */
export const amount = accept<number>(isAmount);
export const amounts = accept<number[]>((value) => Array.isArray(value) && value.every(isAmount));
export const triple = accept<readonly [number, number, number]>(
  (value) => Array.isArray(value) && value.length === 3 && value.every(isAmount),
);

export function oneOf<const T>(...choices: readonly T[]): Shape<T> {
  return accept((value) => choices.includes(value as T));
}

export function optional<T>(shape: Shape<T>): Shape<T | undefined> {
  return (value, path) => (value === undefined ? undefined : shape(value, path));
}

export function list<T>(shape: Shape<T>): Shape<T[]> {
  const array = accept<unknown[]>(Array.isArray);
  return (value, path) => array(value, path).map((item, index) => shape(item, `${path}[${index}]`));
}

/** Fields that are not named are dropped, so that one added by a later release does no harm. */
export function object<T>(fields: { [K in keyof T]: Shape<T[K]> }): Shape<T> {
  const entries = Object.entries<Shape<unknown>>(fields);
  return (value, path) => {
    if (!isRecord(value)) throw new ShapeError(path);
    const checked: Record<string, unknown> = {};
    for (const [name, shape] of entries) {
      const field = shape(value[name], path ? `${path}.${name}` : name);
      if (field !== undefined) checked[name] = field;
    }
    return checked as T;
  };
}

type Variants<Tag extends string, T> = { [K in keyof T]: Readonly<Record<Tag, K>> & T[K] }[keyof T];

/** A discriminated union: the field `tag` names the variant. */
export function union<Tag extends string, T>(
  tag: Tag,
  variants: { [K in keyof T]: Shape<T[K]> },
): Shape<Variants<Tag, T>> {
  const shapes = new Map(Object.entries<Shape<unknown>>(variants));
  return (value, path) => {
    const name = isRecord(value) ? value[tag] : undefined;
    const shape = typeof name === "string" ? shapes.get(name) : undefined;
    if (!shape) throw new ShapeError(`${path}.${tag}`);
    return { [tag]: name, ...(shape(value, path) as object) } as Variants<Tag, T>;
  };
}

/** The value, or nothing if it has another shape. */
export function tryShape<T>(shape: Shape<T>, json: string): T | undefined {
  try {
    return shape(JSON.parse(json), "");
  } catch {
    return undefined;
  }
}
