import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { run, scripts } from "./machine";

const SECRET = 'it\'s $(a) "secret"\nin two lines';

it.skipIf(process.platform !== "linux")(
  "hands a variable through a launcher, and never on its command line",
  async () => {
    const at = scripts({
      // As ssh does: the environment is lost, and a shell reads the words again.
      launcher: 'echo "$@" > "$0.line"; exec env -i /bin/sh -c "$*"',
      program: 'printf "%s" "$TOKEN"',
    });
    const options = { launcher: at("launcher"), isTraced: false };
    expect((await run(at("program"), { ...options, env: { TOKEN: SECRET } })).output).toBe(SECRET);
    expect(readFileSync(at("launcher.line"), "utf8")).not.toMatch(/TOKEN|secret/);
    const refused = await run(at("program"), { ...options, env: { "A;B": "1" } });
    expect(refused.explanation.cause).toContain("'A;B' cannot be handed through a launcher");
  },
);
