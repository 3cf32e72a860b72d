// VS Code in a browser, with the packaged extension and settings of its own.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

import { launch } from "../browser.mjs";

const EXTENSION = fileURLToPath(new URL("../../editors/vscode/eventlens.vsix", import.meta.url));

const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 240_000);

const SETTINGS = {
  "chat.disableAIFeatures": true,
  "extensions.autoCheckUpdates": false,
  "extensions.ignoreRecommendations": true,
  "files.autoSave": "off",
  "git.enabled": false,
  "security.workspace.trust.startupPrompt": "never",
  "telemetry.telemetryLevel": "off",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};

/** Opens a folder, which is not trusted, and gives the page to `work`. */
export async function inVsCode({ folder, settings = {}, page: pageOptions = {} }, work) {
  const data = mkdtempSync(join(tmpdir(), "code-server-"));
  mkdirSync(join(data, "User"));
  writeFileSync(join(data, "User/settings.json"), JSON.stringify({ ...SETTINGS, ...settings }));
  const password = crypto.randomUUID();
  writeFileSync(join(data, "config.yaml"), `bind-addr: 127.0.0.1:0\nauth: password\npassword: ${password}\n`);
  const own = ["--config", join(data, "config.yaml"), "--user-data-dir", data, "--extensions-dir", join(data, "all")];
  const env = { ...process.env, EXTENSIONS_GALLERY: "{}", XDG_DATA_HOME: data };
  execFileSync("code-server", [...own, "--install-extension", EXTENSION], { env });

  const quiet = ["--disable-telemetry", "--disable-update-check", "--disable-proxy"];
  const server = spawn("code-server", [...own, ...quiet], { env, detached: true, stdio: ["ignore", "pipe", "inherit"] });
  const browser = await launch();
  try {
    const address = await addressOf(server);
    const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, ...pageOptions });
    page.setDefaultTimeout(PATIENCE_MS);
    await page.request.post(`${address}login`, { form: { password } });
    await page.goto(`${address}?folder=${encodeURIComponent(folder)}`);
    await work(page).catch(async (error) => {
      const path = join(tmpdir(), "eventlens-vscode.png");
      await page.screenshot({ path });
      throw new Error(`the screen is in ${path}`, { cause: error });
    });
  } finally {
    await browser.close();
    process.kill(-server.pid, "SIGKILL");
    await once(server, "exit");
    rmSync(data, { recursive: true, force: true, maxRetries: 5 });
  }
}

async function addressOf(server) {
  for await (const line of createInterface({ input: server.stdout })) {
    const address = /listening on (http:\S+)/.exec(line)?.[1];
    if (address) {
      setImmediate(() => server.stdout.resume());
      return address;
    }
  }
  throw new Error("code-server did not start");
}

/** Types into the list that is open, and takes the entry that has `wanted`. */
export async function pick(page, typed, wanted = typed) {
  await page.locator(".quick-input-box input").fill(typed);
  await page.locator(".quick-input-list .monaco-list-row", { hasText: wanted }).first().click();
}

/** Repeats steps in a list that can be refilled under a click, or closed when an editor takes the focus. */
export async function retrying(page, steps) {
  const deadline = Date.now() + PATIENCE_MS;
  page.setDefaultTimeout(10_000);
  for (;;) {
    try {
      await steps();
      return page.setDefaultTimeout(PATIENCE_MS);
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await page.keyboard.press("Escape");
    }
  }
}

export async function runCommand(page, name) {
  await page.keyboard.press("F1");
  await pick(page, `>${name}`, name);
}

export async function openFile(page, name) {
  await page.locator(".explorer-folders-view .monaco-list-row", { hasText: name }).dblclick();
}
