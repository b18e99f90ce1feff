import { createI18n, type LocaleMessageValue } from 'vue-i18n';
import common from './shared/en.ts';

const byFeature = import.meta.glob<LocaleMessageValue<string>>('./features/*/en.ts', {
  eager: true,
  import: 'default',
});

/** Each feature's words stand under the name of its folder. */
const features = Object.entries(byFeature).map(([file, words]) => [file.split('/')[2] as string, words] as const);

export const i18n = createI18n({
  legacy: false,
  locale: 'en',
  messages: { en: { common, ...Object.fromEntries(features) } },
});

export const { t, te, n, d, locale } = i18n.global;
