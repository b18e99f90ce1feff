<script setup lang="ts">
import { computed, ref } from 'vue';
import { t } from '../../i18n.ts';
import { invoke } from '../../shared/bridge.ts';
import LoadState from '../../shared/components/LoadState.vue';
import SearchBox from '../../shared/components/SearchBox.vue';
import ShowMore from '../../shared/components/ShowMore.vue';
import { moveAmongRows, useFirst } from '../../shared/lists.ts';
import { useLive } from '../../shared/live.ts';

defineEmits<{ choose: [id: string] }>();

const query = ref('');
const { data: skills, fault, refresh } = useLive(() => invoke('library.list', {}), { on: ['library'] });
const found = computed(() => {
  const words = query.value.toLowerCase().split(/\s+/);
  return (skills.value ?? []).filter(({ title, name, description, problem, kind, type }) => {
    const text = `${title} ${name} ${description}`.toLowerCase();
    return !problem && kind !== 'channel' && type !== 'system' && words.every((word) => text.includes(word));
  });
});
const { shown, next, more } = useFirst(() => found.value, 30);
</script>

<template>
  <div class="stack" @keydown="moveAmongRows">
    <SearchBox v-model="query" :label="t('automations.form.findSkill')" :max-length="200" />
    <LoadState v-if="!skills" :fault @retry="refresh" />
    <div v-else class="card rows">
      <p v-if="!found.length" class="card-note">{{ t('automations.form.noSkills') }}</p>
      <button
        v-for="skill in shown"
        :key="skill.id"
        type="button"
        class="row"
        data-row
        @click="$emit('choose', skill.id)"
      >
        <span class="grow">
          <strong class="truncate">{{ skill.title }}</strong>
          <span class="truncate small muted">{{ skill.description }}</span>
        </span>
      </button>
    </div>
    <ShowMore :count="next" @click="more" />
  </div>
</template>
