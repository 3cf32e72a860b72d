// Starts Chromium for a test. Run as a program, it only checks that it can.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

import { chromium } from "playwright-core";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];

/** The browser in $CHROMIUM, or one on PATH, or else the one that Playwright has downloaded. */
export function launch() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const onPath = NAMES.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? onPath,
    args: ["--disable-gpu", "--disable-quic", "--disable-sync"],
  });
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  await (await launch()).close();
}
