// Checks the example that has four bugs. Finding them is success here, so the check's status 1 becomes 0.
import { execaNode } from "execa";

const FINDINGS = 1;

const { exitCode } = await execaNode("dist/cli.cjs", ["check", "examples/four-bugs.cu"], {
  stdio: "inherit",
  ipc: false,
  reject: false,
});
process.exitCode = exitCode === FINDINGS ? 0 : 1;
