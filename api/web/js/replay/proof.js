// Checking and keeping the record of a match that is over.

import { getExport, verify } from '../api/matches.js';
import { fill, h } from '../lib/dom.js';
import { t } from '../lib/i18n.js';
import { button, panel, saveFile } from '../lib/widgets.js';

/** @import { Match, Verification } from 'kharman-api' */

/** @param {Verification} verification */
function verdict({ valid, signer_known, seq, reason }) {
  if (!valid) {
    const where = seq === undefined ? '' : t(` at event ${seq}`, ` در رویداد ${seq}`);
    return h(
      'b',
      'invalid',
      t(`✗ Not valid${where}: `, `✗ نامعتبر${where}: `),
      h('bdi', { lang: 'en' }, reason),
    );
  }
  return signer_known
    ? h(
        'b',
        'valid',
        t(
          '✓ Valid: every move was legal, the result follows, and this server signed it.',
          '✓ معتبر: همهٔ حرکت‌ها مجاز بوده، نتیجه درست است و همین سرور امضایش کرده.',
        ),
      )
    : h(
        'b',
        'invalid',
        t(
          'It holds together, but this server does not know its signer.',
          'سند درست است، ولی این سرور امضاکننده‌اش را نمی‌شناسد.',
        ),
      );
}

/** @param {Match} match */
export function proofPanel({ id, head }) {
  const answer = h('p', { role: 'status' });
  const check = async () => fill(answer, verdict(await verify(await getExport(id))));
  const download = async () =>
    saveFile(`kharman-${id}.json`, 'application/json', JSON.stringify(await getExport(id)));
  return panel(
    t('The record', 'سند مسابقه'),
    h(
      'p',
      '',
      t(
        'The server can check it for you. To trust nobody, download it and run:',
        'سرور می‌تواند آن را برایتان وارسی کند. اگر به کسی اعتماد ندارید، بارگیری‌اش کنید و این را اجرا کنید:',
      ),
    ),
    h('code', { class: 'command', dir: 'ltr' }, `kharman verify kharman-${id}.json --head ${head}`),
    h('div', 'buttons', button(t('Verify', 'وارسی'), check), button(t('Download', 'بارگیری'), download)),
    answer,
  );
}
