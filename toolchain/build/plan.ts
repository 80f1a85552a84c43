import type { System } from "../system/system";
import { makeSafeFolder, makeScratchFolder } from "./safe-names";
import type { Settings } from "./settings";
import type { SourceReader, Unit } from "./sources";
import { stage, type Staging } from "./staging";
import type { Target } from "./target";

/** The program as it is now, and what it is to be built with. */
export interface Reading {
  readonly system: System;
  readonly settings: Settings;
  readonly target: Target;
  readonly reader: SourceReader;
  readonly units: readonly Unit[];
}

/** All that is known before nvcc starts. */
export interface Plan extends Reading {
  readonly staging: Staging;
  /** It has a safe name, and is this build's alone. */
  readonly folder: string;
  /** False where the cache has a name that nvcc cannot take, or cannot be written. */
  readonly isInCache: boolean;
}

/** Makes a folder to work in, inside the cache's `entry` if it can, with copies of the sources that need one. */
export async function makePlan(given: Reading, entry: string): Promise<Plan> {
  const { system, target, reader, units } = given;
  const inCache = await makeSafeFolder(system, system.path.join(entry, "build-"));
  const folder = inCache ?? (await makeScratchFolder(system));
  try {
    const staging = await stage(system, reader, units, target.compiler, folder);
    return { ...given, staging, folder, isInCache: inCache !== undefined };
  } catch (error) {
    await system.files.remove(folder);
    throw error;
  }
}

/** Where nvcc starts. The user's own flags may hold relative paths. */
export function workingFolder({ settings, folder }: Plan): string {
  return settings.flags.length > 0 ? settings.cwd : folder;
}
