import { createHash } from "node:crypto";
import type { System } from "./system";

export function digest(content: string | Uint8Array): string {
  return createHash("sha256").update(content).digest("hex").slice(0, 20);
}

/** A JSON file's content, or nothing when it is missing or damaged. */
export async function readJson(system: System, path: string): Promise<unknown> {
  return parseJson((await system.files.readText(path)) ?? "");
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text.replace(/^\uFEFF/, ""));
  } catch {
    return undefined;
  }
}

/** A field of something whose shape is not known. */
export function field(value: unknown, name: string): unknown {
  return typeof value === "object" && value !== null ? (value as Record<string, unknown>)[name] : undefined;
}

export function textField(value: unknown, name: string): string | undefined {
  const found = field(value, name);
  return typeof found === "string" ? found : undefined;
}

export function items(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}
