import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import * as vscode from "vscode";
import { eventually, example, extension, open, tidyUp } from "./editor";

describe("activation", () => {
  after(tidyUp);

  it("sleeps through other files, and starts no tool until there is a CUDA file", async () => {
    await eventually(() => assert.ok(extension()));
    await open("plain.txt", "");
    assert.equal(extension().isActive, false);
    await open("plain.cpp", "int main() {}\n");
    await eventually(() => assert.ok(extension().isActive));
    const started = path.join(process.env.WARPWISE_TEST_OUTCOMES!, "..", "started.log");
    await open("plain.py", "print('cuda')\n");
    // The server registers its commands when it starts.
    const hasServer = async () => (await vscode.commands.getCommands()).includes("warpwise.server.checkWorkspace");
    await sleep(1000);
    assert.ok(!existsSync(started) && !(await hasServer()));
    await open("HELLO.CU", example("hello.cu"));
    await eventually(async () => assert.ok(await hasServer()));
    if (process.platform !== "win32") await eventually(() => assert.ok(existsSync(started)));
  });

  it("has every command that its manifest names", async () => {
    const registered = await vscode.commands.getCommands();
    const named = extension().packageJSON.contributes.commands.map(({ command }) => command);
    assert.ok(named.length > 0);
    assert.deepEqual(
      named.filter((command) => !registered.includes(command)),
      [],
    );
  });
});
