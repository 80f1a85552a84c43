// Standard output and standard error, written whole or not passed for written.
import * as l10n from "@vscode/l10n";
import { fstatSync, writeFileSync } from "node:fs";
import { describeFileError } from "../server/src/api";

/** Output that is cut short makes the exit status 2, whatever the command would have given. */
export function guardOutput(): void {
  let failure: unknown;
  for (const stream of [process.stdout, process.stderr]) {
    // A reader that has seen enough, as `head` has, is no failure.
    stream.on("error", (error: NodeJS.ErrnoException) => {
      if (error.code !== "EPIPE") failure ??= error;
    });
    const target = fstatSync(stream.fd);
    if (stream.isTTY || !(target.isFile() || target.isCharacterDevice())) continue;
    // Node's own stream writes to a file once, and takes a short write for a whole one.
    stream._write = (chunk: Uint8Array, _encoding, done) => {
      try {
        writeFileSync(stream.fd, chunk);
      } catch (error) {
        failure ??= error;
      }
      done();
    };
  }
  process.on("exit", () => {
    if (failure === undefined) return;
    process.exitCode = 2;
    process.stderr.write(`warpwise: ${l10n.t("The output was cut short. {0}", describeFileError(failure))}\n`);
  });
}
