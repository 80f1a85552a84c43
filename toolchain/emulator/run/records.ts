// Reads what an emulated program's processes left (host/journal.h), with call stacks turned into the user's lines.
import * as v from "valibot";
import { emulatedCopySchema, emulatedKernelSchema, emulationSchema } from "../../report/schema/emulation";
import { amount, flag, parsedOrNothing, site, text } from "../../report/schema/fields";
import type { Site } from "../../report/types";
import type { Job } from "../../run/job";
import { field, textField } from "../../system/stored";
import { frameSchema } from "../../trace/records";
import { symbolsOf } from "../../trace/symbols";

const stacksSchema = v.object({ stacks: v.array(v.object({ frames: v.array(frameSchema) })) });

const accessCount = v.object({
  site,
  space: v.picklist(["global", "shared"]),
  operation: v.picklist(["load", "store", "atomic"]),
  object: v.object({ name: v.optional(text), parameter: v.optional(amount) }),
  requests: amount,
  transactions: amount,
  ideal: amount,
});

const stateSchema = v.object({
  kernels: v.array(
    v.object({ ...emulatedKernelSchema.entries, accesses: v.array(v.object({ each: accessCount, launches: amount })) }),
  ),
  copies: v.array(emulatedCopySchema),
  /** A kernel's finding has the device's part in `fault`, and what the host knows of its memory in `origin`. */
  findings: v.array(v.record(text, v.unknown())),
  interrupted: emulationSchema.entries.interrupted,
  peakBytes: amount,
  isComplete: flag,
});

export type ProcessState = v.InferOutput<typeof stateSchema>;

/** A function with its parameters, or mangled. */
const SIGNATURE = /^_Z\w+$|\S\(.*\)$/;
const RENAMED: Readonly<Record<string, string>> = { place: "site", otherPlace: "otherSite" };

export async function readStates({ system, folder, toolkit }: Job): Promise<ProcessState[]> {
  const names = (await system.files.list(folder)).filter((name) => name.endsWith(".state"));
  const states: ProcessState[] = [];
  for (const name of names) {
    const json = (await system.files.readText(system.path.join(folder, name))) ?? "";
    const stacks = parsedOrNothing(stacksSchema, json)?.stacks;
    if (!stacks) continue;
    const mangled = json.match(/(?<=")_Z\w+(?=")/g) ?? [];
    const symbols = await symbolsOf(
      system,
      stacks.flatMap(({ frames }) => frames),
      mangled,
      toolkit,
    );
    const siteAt = (place: object): Site | undefined => {
      const [stack, file, line] = [field(place, "stack"), textField(place, "file"), field(place, "line")];
      if (typeof stack === "number") return symbols.siteOf(stacks[stack]?.frames ?? []);
      return file && line && !field(place, "isLibrary")
        ? { file: system.path.normalize(file), line: Number(line) }
        : undefined;
    };
    const revive = (key: string, value: unknown): unknown => {
      if (typeof value === "string")
        return key === "kernel" || (key === "name" && SIGNATURE.test(value)) ? symbols.nameOf(value) : value;
      if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
      if ("stack" in value || "isLibrary" in value) return siteAt(value);
      return Object.fromEntries(Object.entries(value).map(([each, content]) => [RENAMED[each] ?? each, content]));
    };
    states.push(v.parse(stateSchema, JSON.parse(json, revive)));
  }
  return states;
}
