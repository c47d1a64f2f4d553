// The form by which a player looks for strangers to play.

import { getGame } from '../api/catalogue.js';
import { repeat } from '../api/watch.js';
import { nameEntry } from '../forms/name.js';
import { formPage } from '../forms/page.js';
import { MINUTES, clockEntry, playersEntry, ratedEntry, rulesEntries } from '../forms/terms.js';
import { h } from '../lib/dom.js';
import { Form, submitButton } from '../lib/form.js';
import { t } from '../lib/i18n.js';
import { linkButton } from '../lib/widgets.js';
import { Demands } from '../lobby/demands.js';
import { startSeeking } from '../lobby/search.js';

/** @type {import('../main.js').Screen} */
export async function seek({ id, signal }) {
  const game = await getGame(id);
  const demands = new Demands([game]);
  await demands.refresh();
  void repeat(() => demands.refresh(), signal);
  const form = new Form('seek', 'stack', (form) => {
    const [name, players] = [nameEntry(form), playersEntry(form, game)];
    const { fields, ...rules } = rulesEntries(form, game);
    const [clock, rated] = [clockEntry(form, MINUTES), ratedEntry(form)];
    const send = async () => {
      await name.signIn();
      const terms = { players: players.value, clock: { seconds_per_move: clock.value }, rated: rated.value };
      await startSeeking({ game: game.id, ...rules, ...terms });
    };
    const content = [
      h(
        'p',
        '',
        t('You meet whoever asks for the same terms.', 'با هر که همین شرط‌ها را بخواهد روبه‌رو می‌شوید.'),
      ),
      h('div', 'fields', name.field, players.field, fields, clock.field, rated.field),
      h('div', 'buttons', submitButton(t('Search', 'جست‌وجو')), linkButton(t('Back', 'بازگشت'), '#/')),
    ];
    return { content, send };
  });
  return formPage(t('Find an opponent', 'یافتن حریف'), game, form.element, demands.element);
}
