import path from "node:path";
import { writeNew, type Sandbox } from "./sandbox";

/** The least that makes VS Code take `--locale zh-cn`: a language pack that translates none of its own texts. */
export function installChinese({ userData }: Sandbox) {
  const vscode = writeNew(path.join(userData, "main.i18n.json"), JSON.stringify({ version: "1.0.0", contents: {} }));
  const extensions = [{ extensionIdentifier: { id: "tests.language-pack-zh-hans" }, version: "1.0.0" }];
  const pack = { hash: "tests", extensions, translations: { vscode }, label: "中文(简体)" };
  writeNew(path.join(userData, "languagepacks.json"), JSON.stringify({ "zh-cn": pack }));
}
