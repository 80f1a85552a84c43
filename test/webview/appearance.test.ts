// What must hold on every page in every state.
import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { FONT_VARIABLES, THEMES } from "./harness/panel";
import { textOf, usePanel } from "./harness/suite";
import themes from "./harness/themes.json";
import { SCENES } from "./samples/scenes";

function sourceOf(extension: RegExp) {
  const files = readdirSync("client/webview", { recursive: true, encoding: "utf8" }).filter((file) =>
    extension.test(file),
  );
  return files.map((file) => readFileSync(`client/webview/${file}`, "utf8")).join("\n");
}

describe("the panel's source", () => {
  it("has no colour of its own, and parses no HTML", () => {
    expect(sourceOf(/\.(css|tsx?)$/)).not.toMatch(/#[0-9a-f]{3,8}\b|\b(rgb|hsl)a?\(|innerHTML|https?:/i);
  });

  it("gives a fallback to each variable that some theme leaves unset", () => {
    const bare = [...sourceOf(/\.css$/).matchAll(/var\((--vscode-[\w-]+)\)/g)].map((match) => match[1]!);
    for (const theme of THEMES)
      expect(bare.filter((name) => !(name in themes[theme] || name in FONT_VARIABLES))).toEqual([]);
  });
});

describe("every page", () => {
  const open = usePanel();

  it.each(Object.entries(SCENES))(
    "%s fits a narrow side bar, names its controls and shows no broken figure",
    async (_, scene) => {
      const panel = await open(scene, { width: 240 });
      const faults = await panel.page.evaluate(() => ({
        overflow: document.documentElement.scrollWidth - innerWidth,
        unnamed: [...document.querySelectorAll("button, input, [role=slider], [role=application]")]
          .filter(
            (control) => !control.getAttribute("aria-label") && (control.tagName !== "BUTTON" || !control.textContent),
          )
          .map((control) => control.outerHTML),
        broken: /.{0,60}(NaN|Infinity|(?<!is )undefined|\[object).{0,20}/.exec(document.body.innerHTML)?.[0],
      }));
      expect(faults).toEqual({ overflow: 0, unnamed: [], broken: undefined });
      expect(await textOf(panel)).not.toMatch(/^\s*$|could not be drawn/);
    },
  );

  it("speaks the language of its bundle", async () => {
    const bundle = { "{0} transactions where {1} would do.": "本可用 {1} 个扇区，实际用了 {0} 个。" };
    const panel = await open(SCENES["warp-strided"]!, { language: "zh-cn", bundle });
    expect(await textOf(panel)).toContain("本可用 4 个扇区，实际用了 32 个。");
    expect(await panel.page.locator("html").getAttribute("lang")).toBe("zh-cn");
  });
});
