// Reads a configured project's executables through CMake's file API.
import { entriesMatching } from "../system/search";
import { field, items, readJson, textField } from "../system/stored";
import type { System } from "../system/system";
import type { ProjectTarget } from "./types";

const API = [".cmake", "api", "v1"];

/** To be called before CMake configures. */
export function askForTargets(system: System, buildFolder: string): Promise<void> {
  return system.files.write(system.path.join(buildFolder, ...API, "query", "codemodel-v2"), "");
}

export async function readCmakeTargets(
  system: System,
  sourceFolder: string,
  buildFolder: string,
  configuration?: string,
): Promise<ProjectTarget[]> {
  const { path } = system;
  const reply = path.join(buildFolder, ...API, "reply");
  const follow = (reference: unknown): Promise<unknown> =>
    readJson(system, path.join(reply, textField(reference, "jsonFile") ?? ""));
  const [index = ""] = await entriesMatching(system, reply, /^index-.*\.json$/);
  const model = await follow(
    items(field(await readJson(system, index), "objects")).find((each) => field(each, "kind") === "codemodel"),
  );
  // A generator such as Visual Studio's has several.
  const configurations = items(field(model, "configurations"));
  const chosen = configurations.find((each) => field(each, "name") === configuration) ?? configurations[0];
  const all = await Promise.all(items(field(chosen, "targets")).map(follow));
  const byId = new Map(all.map((target) => [field(target, "id"), target]));
  return all.flatMap((target) => {
    const name = textField(target, "name");
    const artifact = textField(items(field(target, "artifacts"))[0], "path");
    if (field(target, "type") !== "EXECUTABLE" || !name || !artifact) return [];
    // A file in a library belongs to the executables that link it.
    const parts = [target, ...items(field(target, "dependencies")).map((each) => byId.get(field(each, "id")))];
    const sources = parts
      .flatMap((part) => items(field(part, "sources")))
      .flatMap((source) => textField(source, "path") ?? []);
    const groups = parts.flatMap((part) => items(field(part, "compileGroups")));
    const fragments = [
      ...groups.flatMap((group) => items(field(group, "compileCommandFragments"))),
      ...items(field(field(target, "link"), "commandFragments")),
    ];
    const includeFolders = groups
      .flatMap((group) => items(field(group, "includes")))
      .flatMap((include) => (field(include, "isSystem") ? [] : (textField(include, "path") ?? [])));
    return [
      {
        name,
        flags: fragments.map((each) => textField(each, "fragment")).join(" "),
        includeFolders: [...new Set(includeFolders)],
        executable: path.resolve(buildFolder, artifact),
        sources: sources.map((source) => path.resolve(sourceFolder, source)),
      },
    ];
  });
}
