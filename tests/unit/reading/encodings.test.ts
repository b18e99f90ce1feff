import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { decode } from '../../../src-main/workspace/documents/read/decode.ts';

const table = (cell) => `Name;Amount\r\n${cell};12\r\n`;
const read = (cell, encoding, locale) => decode(iconv.encode(table(cell), encoding), { name: 'a.csv', locale }).text;

test.each([
  ['windows-1252', ['en-US', 'fr', 'zh-CN'], 'Hélène|À côté|Noël|Cœur|Müller|Größe|Ações|Muñoz|12 €|£5|l’été|m²|ÉLÈVE'],
  ['gbk', ['en-US', 'zh-CN'], '茶|李|张三|12元|A型|餐费|朱镕基|伊朗|白吹叫础|张三，李四'],
  ['windows-1250', ['en-US', 'cs', 'pl'], 'Dvořák|Plzeň|Wałęsa|Gdańsk|12 zł|5 Kč'],
  ['windows-1251', ['en-US', 'ru'], 'Иван|Москва|ООО Ромашка'],
  ['shift_jis', ['en-US', 'ja'], '田中|東京|お茶'],
])('a single word in %s is read on a computer set to %s', (encoding, locales, cells) => {
  for (const locale of locales)
    for (const cell of cells.split('|')) expect(read(cell, encoding, locale), locale).toBe(table(cell));
});

test('the computer’s language settles a doubt, and without it the file is refused', () => {
  expect(read('Чай', 'windows-1251', 'ru')).toBe(table('Чай'));
  expect(() => read('Чай', 'windows-1251', 'en-US')).toThrow(/a\.csv .*“Чай”.*CSV UTF-8/);
});

test('UTF-8 that was cut short is still UTF-8', () => {
  expect(decode(Buffer.from('办公用品'.repeat(5)).subarray(0, -1)).text).toContain('办公用品');
});
