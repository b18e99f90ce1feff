import type { Grant } from '../../../src-main/api/types.ts';
import { t } from '../../i18n.ts';

export function grantWords({ kind, target }: Grant): string {
  const [connector, ...tool] = target.split('/');
  return t(`safety.grants.${kind}`, { target, connector, tool: tool.join('/') });
}
