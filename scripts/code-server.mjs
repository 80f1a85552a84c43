// Installs code-server, the VS Code that the tests use where there is no desktop: node scripts/code-server.mjs
import { execa } from "execa";
import { existsSync } from "node:fs";
import os from "node:os";
import path from "node:path";

const VERSION = "4.114.0";

const prefix = process.env.WARPWISE_CODE_SERVER ?? path.join(os.homedir(), ".cache", "warpwise-test", "code-server");
if (!existsSync(path.join(prefix, "share", "code-server"))) {
  const args = ["create", "--yes", "--quiet", "--prefix", prefix, "--channel", "conda-forge", `code-server=${VERSION}`];
  await execa("micromamba", args, { stdout: 2, stderr: 2 });
}
console.log(prefix);
