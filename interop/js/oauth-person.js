// Opens an address in Chromium, and signs in and agrees on oidc-provider's own pages. It prints the page
// that the browser is sent back to.
import { launch, openPage } from "./host.js";

const browser = await launch();
try {
  const page = await openPage(browser);
  // Those pages ask the internet for a font.
  await page.route((url) => url.hostname !== "127.0.0.1", (route) => route.abort());
  await page.goto(process.argv[2]);
  await page.fill("[name=login]", "ada");
  await page.fill("[name=password]", "any");
  await page.getByRole("button", { name: "Sign-in" }).click();
  await page.getByRole("button", { name: "Continue" }).click();
  await page.waitForURL((url) => url.pathname === "/callback");
  console.log(await page.innerText("body"));
} finally {
  await browser.close();
}
