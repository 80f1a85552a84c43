// What a Python has installed. No framework is imported for this, since that takes seconds.
import * as v from "valibot";
import { parsedOrNothing, text, type Parsed } from "../report/schema/fields";
import { probe } from "../system/probe";
import type { ProcessRequest, ProcessResult, System } from "../system/system";

const installationSchema = v.object({
  /** Such as "3.12.3". */
  version: text,
  prefix: text,
  standardLibrary: text,
  /** Where Python.h is, or would be. */
  includeFolder: text,
  packageFolders: v.array(text),
  /** The version of each distribution whose name starts with torch or cupy. */
  packages: v.record(text, text),
  torch: v.optional(
    v.object({
      folder: text,
      /** Such as "2.11.0+cu130". */
      version: text,
      /** What it was built for, such as "13.0". Both are empty in a build for the CPU. */
      cuda: text,
      hip: text,
    }),
  ),
});

export type Installation = Parsed<typeof installationSchema> & { readonly interpreter: string };

const INSPECTION = `
import importlib.util, os, platform, re, sysconfig
folders = [folder for folder in sys.path if os.path.isdir(folder)]
answer.update(
    version=platform.python_version(), prefix=sys.prefix, packageFolders=folders, packages={},
    standardLibrary=os.path.dirname(os.__file__), includeFolder=sysconfig.get_path("include"))
for folder in reversed(folders):
    for name in os.listdir(folder) if os.access(folder, os.R_OK) else []:
        found = re.match(r"((?:torch|cupy)\\w*)-([^-]+).*\\.(dist|egg)-info$", name)
        if found:
            answer["packages"][found.group(1).replace("_", "-")] = found.group(2)
spec = importlib.util.find_spec("torch")
folder = spec and spec.origin and os.path.dirname(spec.origin)
if folder and os.path.isfile(os.path.join(folder, "version.py")):
    with open(os.path.join(folder, "version.py"), encoding="utf-8") as file:
        values = dict(re.findall(r"^(\\w+)[^=\\n]*= *['\\"](.*)['\\"]", file.read(), re.M))
    answer["torch"] = dict(
        folder=folder, version=values.get("__version__", ""), cuda=values.get("cuda", ""), hip=values.get("hip", ""))
`;

const MARK = "warpwise-answer:";

/** Runs `code`, which fills the dictionary `answer`. Whatever else it or a start-up file prints is passed over. */
export async function askPython<Schema extends v.GenericSchema>(
  system: System,
  interpreter: string,
  code: string,
  schema: Schema,
  options: Partial<ProcessRequest> = {},
): Promise<{ answer?: Parsed<Schema>; result: ProcessResult }> {
  // Python would first look for modules in the working folder, and so run a file of the user's that is named json.py.
  const start = `import sys\nsys.path[:] = [folder for folder in sys.path if folder]\nimport json\nanswer = {}`;
  const program = `${start}\n${code}\nprint("\\n${MARK}" + json.dumps(answer))`;
  // One line, since pyenv's shims on Windows are batch files.
  const oneLine = `exec(bytes.fromhex('${Buffer.from(program).toString("hex")}'))`;
  const result = await probe(system, interpreter, ["-c", oneLine], options);
  const line = result.stdout.split(/\r?\n/).findLast((each) => each.startsWith(MARK));
  return { answer: parsedOrNothing(schema, line?.slice(MARK.length) ?? ""), result };
}

/** Undefined where it does not answer as Python 3 does. */
export async function inspectPython(
  system: System,
  interpreter: string,
  options: Partial<ProcessRequest> = {},
): Promise<Installation | undefined> {
  const { answer } = await askPython(system, interpreter, INSPECTION, installationSchema, options);
  return answer && { ...answer, interpreter };
}

/** CuPy's distributions, of which there should be one. conda's, and one built from source, name no CUDA. */
export function cupyPackages({ packages }: Installation): { name: string; version: string; cudaMajor?: number }[] {
  return Object.entries(packages)
    .filter(([name]) => /^cupy(-cuda\w+|-rocm[\w-]+)?$/.test(name))
    .map(([name, version]) => ({ name, version, cudaMajor: Number(/cuda(\d\d)/.exec(name)?.[1]) || undefined }));
}
