import { spawnSync } from "node:child_process";
import { chromium } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { ADMIN_TOKEN } from "../support/client.ts";

/** Starts one Chromium for the suite, and gives the function that opens a page in a new profile. */
export function useBrowser() {
  let browser;
  beforeAll(async () => {
    const executablePath = spawnSync("which", ["chromium"], { encoding: "utf8" }).stdout.trim();
    browser = await chromium.launch({ executablePath });
  });
  afterAll(() => browser?.close());

  /** The test fails if the page throws, opens an alert, breaks its content security policy or leaves loopback. */
  return async function open(service, path, { token = ADMIN_TOKEN, ...options } = {}) {
    const context = await browser.newContext({ baseURL: service.url, reducedMotion: "reduce", ...options });
    const page = await context.newPage();
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("dialog", (dialog) => faults.push(`A script opened a dialog: ${dialog.message()}`));
    page.on("console", (message) => /Content.Security.Policy/i.test(message.text()) && faults.push(message.text()));
    page.on("request", (request) => request.url().includes("//127.0.0.1:") || faults.push(request.url()));
    onTestFinished(async () => {
      await context.close();
      expect(faults).toEqual([]);
    });

    await page.goto(path);
    if (token) await signInWith(page, token);
    return page;
  };
}

export async function signInWith(page, token) {
  await page.getByLabel("Token", { exact: true }).fill(token);
  await page.keyboard.press("Enter");
  await page.getByRole("searchbox").waitFor();
}

export const press = (within, name) => within.getByRole("button", { name, exact: true }).click();
export const follow = (within, name) => within.getByRole("link", { name, exact: true }).click();

/** The text of a part of the page, read until it matches. */
export const textOf = (locator) => expect.poll(() => locator.innerText(), { interval: 50 });

/** Types a reason into the open dialog, confirms it, and waits for it to close. */
export async function carryOut(page, verb, reason) {
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel(/^Reason/).fill(reason);
  await press(dialog, verb);
  await dialog.waitFor({ state: "detached" });
}
