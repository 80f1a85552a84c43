import assert from "node:assert/strict";
import * as vscode from "vscode";
import { eventually, example, extension, open, tidyUp } from "./editor";

describe("activation", () => {
  after(tidyUp);

  it("sleeps through other files, and wakes for a CUDA file", async () => {
    await eventually(() => assert.ok(extension()));
    await open("plain.cpp", "int main() {}\n");
    assert.equal(extension().isActive, false);
    await open("HELLO.CU", example("hello.cu"));
    await eventually(() => assert.ok(extension().isActive));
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
