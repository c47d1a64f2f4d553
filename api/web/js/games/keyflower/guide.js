import { PLACES } from '../../art/folk.js';
import { THINGS } from '../../art/things.js';
import { t } from '../../lib/i18n.js';
import { WORKERS } from './art.js';

/** @param {number} edition */
const topUp = (edition) =>
  edition > 1
    ? t(
        'Before and after the later auctions you are topped up to 2 workers of each colour.',
        'پیش و پس از حراج تابستان و پاییز، از هر رنگ تا 2 کارگر پر می‌شوید.',
      )
    : t('Whoever has no worker after an auction gains one.', 'هر که پس از حراج کارگری ندارد یکی می‌گیرد.');

/** @type {import('../index.js').DesignOf<'keyflower'>['guide']} */
export const guide = (edition) => [
  {
    art: [WORKERS.red, PLACES.dome, WORKERS.green],
    title: t('Bid.', 'پیشنهاد بدهید.'),
    text: t(
      'First each picks a lot, on which a tie is theirs. Three seasons each open with an auction: bid workers, worth 1 to 4. Its leaders win, and pay.',
      'اول هر کس کارتی برمی‌گزیند که تساوی در آن به سود اوست. هر سه فصل با حراج آغاز می‌شود: کارگر پیشنهاد بدهید، به ارزش 1 تا 4. پیشتازها می‌برند و می‌پردازند.',
    ),
  },
  {
    art: [THINGS.wood, PLACES.house, WORKERS.blue],
    title: t('Build and work.', 'بسازید و کار کنید.'),
    text: t(
      'Then take turns: bid, take a lot once a season, build, place a worker, or activate for a fee. Now a lot’s winner gets their workers back, and the outbid lose theirs.',
      'سپس به نوبت: پیشنهاد، فصلی یک برداشت، ساختن، گماشتن کارگر یا فعال کردن با کارمزد. اینجا کارگرهای برنده برمی‌گردند و مال بازنده‌ها از دست می‌رود.',
    ),
  },
  {
    art: [THINGS.coins, PLACES.stall, THINGS.brick],
    title: t('Stock up.', 'تدارک ببینید.'),
    text: `${topUp(edition)} ${t(
      'With a Market or a Trading post, offer coins for a rival’s resource. A skill works once, for free.',
      'با بازار یا تجارتخانه، برای منبع حریف سکه پیشنهاد بدهید. هر مهارت یک بار و رایگان کار می‌کند.',
    )}`,
  },
  {
    art: [WORKERS.yellow, THINGS.points, THINGS.coins],
    title: t('Win.', 'ببرید.'),
    text: t(
      'After autumn, count your built cards, used skills and points gained, 1 for each worker in reserve and 1 for every 3 coins.',
      'پس از پاییز بشمارید: ساختمان‌ها، مهارت‌های به‌کاررفته، امتیازهای گرفته، 1 برای هر کارگر ذخیره و 1 برای هر 3 سکه.',
    ),
  },
];
