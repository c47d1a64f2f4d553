// Saves a picture of every screen in both languages and at four sizes, as the window shows it and whole:
//   node tests/web/screenshots.js FOLDER [PATTERN]

import { DESKTOP, NARROW, PHONE, SIDEWAYS, assertFits } from './support/browser.js';
import { scenesOn } from './support/scenes.js';
import { Site } from './support/site.js';

const [folder, pattern = ''] = process.argv.slice(2);
if (!folder) throw new Error('name a folder for the pictures');

const site = new Site();
await site.start();
const { player, scenes } = await scenesOn(site.server, ['Shirin', 'کاوه', 'Maya']);

for (const [name, prepare] of Object.entries(scenes)) {
  const looks = ['en', 'fa']
    .flatMap((locale) =>
      Object.entries({ desktop: DESKTOP, phone: PHONE, narrow: NARROW, sideways: SIDEWAYS }).map(
        ([size, viewport]) => ({
          file: `${name}-${locale}-${size}`,
          locale,
          viewport,
          touch: viewport !== DESKTOP,
        }),
      ),
    )
    .filter(({ file }) => file.match(pattern));
  const scene = looks.length > 0 && (await prepare());
  for (const { file, ...options } of looks) {
    const page = await site.open(scene.hash, { player: scene.player ?? player, ...options });
    await scene.act?.(page);
    await page.screenshot({ path: `${folder}/${file}.png` });
    await assertFits(page).catch(({ message }) => page.errors.push(message));
    // A window as tall as the page shows all of it with the dock at its foot.
    const height = await page.evaluate(() =>
      document.querySelector('dialog') ? 0 : document.documentElement.scrollHeight,
    );
    if (height > options.viewport.height && options.viewport !== SIDEWAYS) {
      await page.setViewportSize({ ...options.viewport, height });
      await page.screenshot({ path: `${folder}/${file}-whole.png` });
    }
    for (const error of await site.release(page)) console.error(`${file}: ${error}`);
  }
}
await site.stop();
