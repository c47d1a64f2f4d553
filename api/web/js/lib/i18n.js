// Every phrase is written in both languages where it is used, so neither can be left out.

/** @import { Language, Text } from 'kharman-api' */

/** @type {Language} */
export let language = 'en';

/** @param {Language} chosen */
export function speak(chosen) {
  language = chosen;
}

/**
 * The phrase in the reader's language. Persian gets its own digits, except inside names.
 * @param {string} en
 * @param {string} fa
 */
export function t(en, fa) {
  if (language === 'en') return en;
  return fa.replace(/\u2068[^\u2069]*\u2069|\d/g, (it) =>
    it.length > 1 ? it : '۰۱۲۳۴۵۶۷۸۹'.charAt(Number(it)),
  );
}

/** @param {Text} words */
export const text = (words) => words[language];

/** Keeps a name from changing the direction of the sentence around it. @param {string} name */
export const isolate = (name) => `\u2068${name.replace(/[\u202a-\u202e\u2066-\u2069]/g, '')}\u2069`;

/**
 * @param {number} value
 * @param {number} [decimals]
 */
export const n = (value, decimals = 0) =>
  (value || 0).toLocaleString(language, { maximumFractionDigits: decimals });

/** A change, with its sign. @type {(change: number, decimals?: number) => string} */
export const signed = (change, decimals = 0) =>
  change.toLocaleString(language, { signDisplay: 'exceptZero', maximumFractionDigits: decimals });

/** @param {number} share From 0 to 1. */
export const percent = (share) => share.toLocaleString(language, { style: 'percent' });

/** "a, b, c". @param {readonly string[]} items */
export const list = (items) => new Intl.ListFormat(language, { style: 'narrow' }).format(items);

/** "a and b". @param {readonly string[]} items */
export const together = (items) => new Intl.ListFormat(language).format(items);

/** "a or b". @param {readonly string[]} items */
export const either = (items) => new Intl.ListFormat(language, { type: 'disjunction' }).format(items);

/** Short facts in a line. In Persian a dot would be read as a zero. @param {readonly string[]} items */
export const facts = (items) => items.join(t(' · ', '؛ '));

/** @param {string} words */
export const sentence = (words) => `${words.charAt(0).toUpperCase()}${words.slice(1)}.`;

/** Persian and Arabic digits as ASCII ones. @param {string} typed */
export const plainDigits = (typed) => typed.replace(/[۰-۹٠-٩]/g, (digit) => String(digit.charCodeAt(0) % 16));

/**
 * An English count; Persian nouns have no plural after a number.
 * @param {number} count
 * @param {string} noun
 */
export const some = (count, noun) => `${count} ${noun}${Math.abs(count) === 1 ? '' : 's'}`;

/** @param {string} timestamp */
export const date = (timestamp) =>
  new Date(timestamp).toLocaleString(language, { dateStyle: 'medium', timeStyle: 'short' });

const UNITS = Object.entries({ day: 86_400, hour: 3600, minute: 60 });

/** @type {(count: number, unit: string) => string} */
const measure = (count, unit) => count.toLocaleString(language, { style: 'unit', unit, unitDisplay: 'long' });

/** Time left. It is rounded down, so that nobody counts on more than there is. @param {number} seconds */
export function duration(seconds) {
  const [unit, length] = UNITS.find(([, it]) => seconds >= 2 * it) ?? [];
  if (unit && length && seconds >= 3600) return measure(Math.floor(seconds / length), unit);
  const rest = (seconds % 60).toLocaleString(language, { minimumIntegerDigits: 2 });
  return `${n(Math.floor(seconds / 60))}:${rest}`;
}

/** An exact length of time, in the largest unit that divides it. @param {number} seconds */
export function period(seconds) {
  const [unit, length] = UNITS.find(([, it]) => seconds % it === 0) ?? ['second', 1];
  return measure(seconds / length, unit);
}

/** @param {'spring' | 'summer' | 'autumn'} season */
export const seasonName = (season) =>
  ({ spring: t('Spring', 'بهار'), summer: t('Summer', 'تابستان'), autumn: t('Autumn', 'پاییز') })[season];
