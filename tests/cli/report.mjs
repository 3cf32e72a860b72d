// Drives the report that results.rs writes to $REPORT.

import assert from "node:assert/strict";
import { after, beforeEach, test } from "node:test";
import { pathToFileURL } from "node:url";

import { launch } from "../browser.mjs";

const MARKUP = "</script><img src=x onerror=alert(1)><!-- <b>&amp;";
const address = pathToFileURL(process.env.REPORT).href;
const browser = await launch();
const page = await browser.newPage();
page.setDefaultTimeout(120_000);
const surprises = [];
page.on("request", (request) => request.url() === address || surprises.push(request.url()));
page.on("pageerror", (error) => surprises.push(error));
page.on("console", (message) => surprises.push(message.text()));
page.on("dialog", (dialog) => surprises.push(dialog.dismiss()));

beforeEach(() => page.goto(address));
after(() => browser.close());

const texts = (selector) => page.locator(selector).allTextContents();
const triggers = () => texts("#rows button");
const focused = () => page.evaluate(() => document.activeElement.textContent);
const clear = () => page.getByRole("button", { name: "Clear" }).click();

test("it counts each incident once, lists every mention, and shows more rows on request", async () => {
  assert.deepEqual(await texts("#summary"), ["53 events (63 mentions) in 3 documents"]);
  assert.equal((await texts("#counts button"))[0], "contact.meet50");
  assert.equal((await triggers()).length, 50);
  await page.click("#more");
  assert.equal((await triggers()).length, 63);
});

test("the table filters by type, role, participant and score", async () => {
  await page.selectOption("#type", "life.die");
  assert.deepEqual(await triggers(), ["killed"]);
  await clear();
  await page.fill("#participant", "peru");
  assert.deepEqual(await triggers(), ["quake", "killed"]);
  await page.selectOption("#role", "place");
  assert.deepEqual(await triggers(), ["quake"]);
  await clear();
  await page.fill("#score", "0.8");
  assert.deepEqual(await triggers(), ["quake", "arrested"]);
});

test("the timeline prefers an event's own date, and filters by keyboard", async () => {
  const bars = page.locator("#timeline button");
  const titles = await bars.evaluateAll((all) => all.map((bar) => bar.title));
  assert.deepEqual(titles, ["2024-03-01: 1 event", "2024-03-15: 1 event", "2024-03-20: 50 events"]);
  await bars.first().press("Enter");
  assert.deepEqual(await triggers(), ["killed"]);
  await page.keyboard.press("Enter");
  assert.equal((await triggers()).length, 50);
});

test("the keyboard goes from a row to its marked text and back", async () => {
  await page.locator("#rows button").nth(1).press("Enter");
  assert.equal(await page.evaluate(() => document.activeElement.tagName), "MARK");
  assert.equal((await texts("mark.chosen")).join(""), "A quake in Perútwo men1 March 2024");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  assert.equal(await focused(), "two men");
  await page.keyboard.press("Escape");
  assert.deepEqual([await focused(), await texts("mark.chosen")], ["killed", []]);
  await page.locator("mark.trigger").first().press("Enter");
  assert.deepEqual(await texts("mark.chosen"), ["Perú"]);
});

test("an argument leads to its trigger", async () => {
  await page.locator("mark", { hasText: "two men" }).click();
  assert.deepEqual(await texts("mark.chosen-trigger"), ["killed"]);
});

test("markup stays text, and nothing is requested", async () => {
  await page.locator("#rows button").nth(2).click();
  for (const selector of ["article:nth-of-type(2) h3", "mark.chosen", "#card b", "#card div button"]) {
    assert.deepEqual(await texts(selector), [MARKUP]);
  }
  assert.equal(await page.locator("img, i").count(), 0);
  assert.deepEqual(surprises, []);
});
