import { afterAll, beforeAll, describe } from "bun:test";
import type { Browser, BrowserContextOptions } from "playwright-core";
import { browserPath, launchBrowser, openPage } from "../support/browser.ts";
import type { Dashboard } from "../support/dashboard.ts";

export type Open = (
  dashboard: Dashboard,
  path: string,
  options?: BrowserContextOptions,
) => ReturnType<typeof openPage>;

/** A group of tests that share one Chromium. */
export function inBrowser(name: string, define: (open: Open) => void) {
  if (!browserPath)
    console.error(`\n!!! SKIPPED the browser tests of ${name}: there is no chromium on the PATH !!!\n`);
  describe.skipIf(!browserPath)(name, () => {
    let browser: Browser;
    beforeAll(async () => {
      browser = await launchBrowser();
    });
    afterAll(() => browser.close());
    define((dashboard, path, options) => openPage(browser, dashboard, path, options));
  });
}
