// Saves a picture of every page in every state and theme, narrow and wide, for a person to look through.
// npm run panel:screenshots -- FOLDER [PART-OF-A-NAME]
import path from "node:path";
import { startHarness, THEMES } from "./harness/panel";
import { SCENES } from "./samples/scenes";

const [folder, wanted = ""] = process.argv.slice(2);
if (!folder) throw new Error("Name a folder for the screenshots.");

const harness = await startHarness();
try {
  for (const [name, scene] of Object.entries(SCENES).filter(([name]) => name.includes(wanted)))
    for (const theme of THEMES)
      for (const width of [280, 1200]) {
        const { page } = await harness.open(scene, { theme, width, scale: 2 });
        await page.screenshot({ path: path.join(folder, `${name}.${theme}.${width}.png`), fullPage: true });
      }
} finally {
  await harness.close();
}
