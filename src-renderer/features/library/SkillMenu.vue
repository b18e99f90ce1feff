<script setup lang="ts">
import {
  CalendarClock,
  FlaskConical,
  ListChecks,
  RefreshCw,
  Send,
  Share,
  Trash2,
  Upload,
  WandSparkles,
  Workflow,
} from '@lucide/vue';
import { type Component, computed, shallowRef } from 'vue';
import { useRouter } from 'vue-router';
import type { SkillSummary } from '../../../src-main/api/types.ts';
import { useAttempt } from '../../shared/actions.ts';
import MoreMenu from '../../shared/components/MoreMenu.vue';
import { useConvert } from '../convert/convert.ts';
import { useOtherAppsStore } from '../discover/store.ts';
import { editorRoute } from '../editor/routes.ts';
import CheckDialog from '../export/CheckDialog.vue';
import ExportDialog from '../export/ExportDialog.vue';
import PublishDialog from '../export/PublishDialog.vue';
import SendDialog from '../export/SendDialog.vue';
import { uninstall } from '../install/actions.ts';
import UpdateDialog from '../install/UpdateDialog.vue';

const props = defineProps<{ skill: SkillSummary; updatable: boolean }>();

const router = useRouter();
const others = useOtherAppsStore();
const open = shallowRef<Component>();
const convert = useConvert();
const { once } = useAttempt();

const remove = () =>
  once(async () => {
    await uninstall(props.skill);
    await router.push('/library');
  });

const items = computed(() => {
  const { id, kind, problem, type, scope, path } = props.skill;
  const isOwn = type !== 'builtin';
  const show = (dialog: Component) => () => (open.value = dialog);
  const go = (route: string) => () => router.push(route);
  return [
    {
      label: 'library.automate',
      icon: CalendarClock,
      act: go(`/automations?new=${encodeURIComponent(id)}`),
      offered: !problem && kind !== 'channel',
    },
    { label: 'library.improve', icon: WandSparkles, act: go(editorRoute(id, 'improve')), offered: kind === 'agent' },
    {
      label: 'library.tests',
      icon: FlaskConical,
      act: go(editorRoute(id, 'tests')),
      offered: !problem && kind !== 'channel',
    },
    {
      label: 'convert.start',
      icon: Workflow,
      act: () => convert({ skill: id }),
      offered: !problem && kind === 'agent',
    },
    { label: 'install.update.open', icon: RefreshCw, act: show(UpdateDialog), offered: props.updatable },
    { label: 'export.export.open', icon: Share, act: show(ExportDialog), offered: !problem },
    { label: 'export.send.open', icon: Send, act: show(SendDialog), offered: !problem && kind !== 'flow' },
    { label: 'export.check.open', icon: ListChecks, act: show(CheckDialog), offered: true },
    { label: 'export.publish.open', icon: Upload, act: show(PublishDialog), offered: isOwn && !problem },
    {
      label: 'install.uninstall',
      icon: Trash2,
      act: remove,
      offered: isOwn && scope !== 'project' && !others.linkedFrom(path),
    },
  ];
});
</script>

<template>
  <MoreMenu :items />
  <component :is="open" v-if="open" :skill @close="open = undefined" />
</template>
