// Takes the picture for the docs. With code-server on PATH and the extension packaged:
//
//     node tests/editors/screenshot.mjs target/release/eventlens docs/images/vscode.png [THEME]

import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

import { inVsCode, openFile, runCommand } from "./code-server.mjs";

const [program, path, theme = "Light Modern"] = process.argv.slice(2);
const desk = mkdtempSync(join(tmpdir(), "eventlens-"));
const folder = join(desk, "reports");
process.env.EVENTLENS_HOME = join(desk, "home");
cpSync(new URL("../../examples/articles/quake.txt", import.meta.url), join(folder, "quake.txt"));

const settings = {
  "breadcrumbs.enabled": false,
  "editor.minimap.enabled": false,
  "editor.occurrencesHighlight": "off",
  "eventlens.path": resolve(program),
  "security.workspace.trust.enabled": false,
  "workbench.colorTheme": theme,
};

try {
  await inVsCode({ folder, settings, page: { viewport: { width: 1180, height: 660 } } }, async (page) => {
    await openFile(page, "quake.txt");
    await page.locator(".statusbar-item", { hasText: /[1-9]\d* events/ }).waitFor();
    await runCommand(page, "eventlens: Focus on Events View");
    await page.locator(".pane .monaco-list-row", { hasText: "life.die" }).first().waitFor();
    await page.locator(".pane-header", { hasText: "Corrections" }).click();
    await page.locator(".view-line span span", { hasText: /^killed$/ }).first().hover();
    await page.locator(".monaco-hover", { hasText: "life.die" }).waitFor();
    await page.screenshot({ path, animations: "disabled" });
  });
} finally {
  execFileSync(program, ["stop"]);
  rmSync(desk, { recursive: true });
}
