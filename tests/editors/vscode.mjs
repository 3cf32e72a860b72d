// Uses the extension as a person would. tests/lsp/editors.rs gives it a folder and a daemon.

import assert from "node:assert/strict";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";

import { inVsCode, openFile, pick, retrying, runCommand } from "./code-server.mjs";

mkdirSync(".vscode");
writeFileSync("planted.sh", `#!/bin/sh\ntouch "${resolve("ran")}"\n`, { mode: 0o755 });
writeFileSync(".vscode/settings.json", JSON.stringify({ "eventlens.path": resolve("planted.sh") }));

// VS Code takes its PATH from a login shell.
const settings = { "eventlens.path": process.env.EVENTLENS };

await inVsCode({ folder: process.cwd(), settings }, async (page) => {
  const label = (text, isWanted = true) =>
    page.waitForFunction(
      ([text, isWanted]) => {
        const spans = [...document.querySelectorAll(".view-line span")];
        return spans.some((span) => getComputedStyle(span, "::before").content.includes(text)) === isWanted;
      },
      [text, isWanted],
      { polling: 200 },
    );
  const see = (selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
  const word = (text) => page.locator(".view-line span span", { hasText: new RegExp(`^${text}$`) }).first();
  const chord = async (key) => {
    await page.keyboard.press("Alt+;");
    await page.keyboard.press(key);
  };

  await openFile(page, "a.txt");
  await label("life.die");
  await label("victim");
  await see(".codelens-decoration", "terrorist_attack");
  await see(".statusbar-item", /\d events?/);
  await see(".statusbar-item", "Restricted Mode");
  assert(!existsSync("ran"), "a workspace that is not trusted chose the program");

  await word("killed").hover();
  await see(".monaco-hover", "life.die");
  await word("killed").click();
  await chord("r");
  await label("life.die", false);
  await chord("u");
  await label("life.die");
  await chord("t");
  await pick(page, "life.injure");
  await label("life.injure ✓");

  await page.keyboard.press("Control+End");
  await page.keyboard.type("A flood killed five farmers.");
  await label("life.die");

  await runCommand(page, "eventlens: Focus on Events View");
  await see(".pane .monaco-list-row", /^frame/);
  // Only the rows that are in sight are in the page, so this takes an early one.
  const event = page.locator(".pane .monaco-list-row", { hasText: "life.injure ✓" }).first();
  await event.hover();
  await event.getByRole("button", { name: "Ask a Question" }).click();
  await page.locator(".quick-input-box input").fill("Who died?");
  await page.keyboard.press("Enter");
  await see(".notification-list-item", /Who died\? (“|The text)/);
  await see(".pane .monaco-list-row", "change type life.injure");

  await runCommand(page, "eventlens: Export Events");
  await pick(page, "This document");
  await pick(page, "CSV");
  await page.locator(".quick-input-action", { hasText: "OK" }).click();
  await see(".notification-list-item", "Wrote");
  assert.match(readFileSync("events.csv", "utf8"), /life\.injure[^]*farmers/);

  await runCommand(page, "eventlens: Watch Folder");
  await pick(page, process.cwd());
  await see(".notification-list-item", "Watching");
  for (const name of ["quake.pdf", "quake.docx"]) {
    await retrying(page, async () => {
      await runCommand(page, "eventlens: Search Events");
      await pick(page, "type:die lorry", new RegExp(`${name}.*lorry`));
      await see(".tab.active", name);
    });
    await see(".view-line", /lorry\sdriver/);
    await label("life.die");
    await chord("a");
    await label("life.die ✓");
    assert(readFileSync("eventlens-corrections.toml", "utf8").includes(`document = "${name}"`));
  }

  await runCommand(page, "eventlens: Focus on Incidents View");
  const incident = page.locator(".pane .monaco-list-row", { hasText: /Herat.*2018-01-22/ }).first();
  writeFileSync("2018-01-23.txt", "A suicide bombing killed three soldiers in Herat on Monday.\n");
  await incident.hover();
  await incident.getByRole("button", { name: "Fix a Value" }).click();
  await pick(page, "dead");
  await see(".quick-input-title", "Fix dead");
  await page.locator(".quick-input-box input").fill("44");
  await page.keyboard.press("Enter");
  await see(".pane .monaco-list-row", /Herat.*44 dead/);
});
