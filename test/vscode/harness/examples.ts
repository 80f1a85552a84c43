import { existsSync, readFileSync } from "node:fs";
import path from "node:path";

/** A program that ships with the extension: a template's, or else one of the examples. */
export function example(name: string, checkout = process.env.WARPWISE_TEST_CHECKOUT ?? "."): string {
  const template = path.join(checkout, "templates", path.basename(name, ".cu"), "main.cu");
  return readFileSync(existsSync(template) ? template : path.join(checkout, "examples", name), "utf8");
}
