// What the parts of a report, the history and the tracer's records have in common.
import * as v from "valibot";

type Frozen<T> = { readonly [K in keyof T]: Frozen<T[K]> };

/** The data that a schema lets through. It drops fields that it does not name, so a later release may add some. */
export type Parsed<Schema extends v.GenericSchema> = Frozen<v.InferOutput<Schema>>;

export const text = v.string();
export const flag = v.boolean();
export const integer = v.pipe(v.number(), v.integer());
export const amount = v.pipe(v.number(), v.finite(), v.minValue(0));
export const amounts = v.array(amount);
export const dim3 = v.strictTuple([amount, amount, amount]);
export const siteSchema = v.object({ file: text, line: amount });
/** A line of the user's program, where one is known. */
export const site = v.optional(siteSchema);

/** The data in `json`, or nothing if it is damaged or has another shape. */
export function parsedOrNothing<Schema extends v.GenericSchema>(
  schema: Schema,
  json: string,
): Parsed<Schema> | undefined {
  const result = v.safeParse(v.pipe(text, v.parseJson(), schema), json, { abortEarly: true });
  return result.success ? result.output : undefined;
}
