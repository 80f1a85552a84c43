import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import type { Report } from "../../../toolchain/report/types";
import type { Scene } from "../harness/panel";
import { ENVIRONMENT_SCENES } from "./doctor";
import { KERNEL_SCENES } from "./kernels";
import { WARP_SCENES } from "./pictures";
import { comparedScene, RUN_SCENES, runScene } from "./reports";

const RECORDINGS = "test/fixtures/reports";

/** Reports recorded on a real GPU, by the name of their file. */
export const RECORDED: Record<string, Report> = Object.fromEntries(
  readdirSync(RECORDINGS)
    .filter((name) => name.endsWith(".json"))
    .map((name) => [path.basename(name, ".json"), JSON.parse(readFileSync(path.join(RECORDINGS, name), "utf8"))]),
);

/** Every state of every page that is worth a look. */
export const SCENES: Record<string, Scene> = {
  ...RUN_SCENES,
  ...Object.fromEntries(Object.entries(RECORDED).map(([name, report]) => [`recorded-${name}`, runScene(report)])),
  "recorded-compared": comparedScene(RECORDED["swapped-before"]!, RECORDED["swapped-after"]!),
  ...ENVIRONMENT_SCENES,
  ...WARP_SCENES,
  ...KERNEL_SCENES,
};
