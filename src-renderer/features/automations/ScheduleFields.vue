<script setup lang="ts">
import { reactive, watchEffect } from 'vue';
import { t } from '../../i18n.ts';
import { invoke } from '../../shared/bridge.ts';
import FormField from '../../shared/components/FormField.vue';
import { useLive } from '../../shared/live.ts';
import {
  dayAndTime,
  dayName,
  intervalWords,
  LAST_DAY,
  type PickedSchedule,
  repeatOf,
  WEEK,
  WEEKDAYS,
} from './words.ts';

const REPEATS = ['interval', 'day', 'weekday', 'week', 'month'] as const;
const INTERVALS = [15, 30, 60, 120, 180, 240, 360, 720] as const;

const schedule = defineModel<PickedSchedule>({ required: true });
const picked = reactive({
  minutes: 60 as const,
  time: '09:00',
  days: [1],
  day: 1,
  ...schedule.value,
  repeat: repeatOf(schedule.value),
});

function chosen(): PickedSchedule {
  const { repeat, minutes, time, day, days } = picked;
  if (repeat === 'interval') return { every: repeat, minutes };
  if (repeat === 'month') return { every: repeat, day, time };
  const onDays = repeat === 'day' ? WEEK : repeat === 'weekday' ? WEEKDAYS : days;
  return { every: 'week', days: [...onDays], time };
}
watchEffect(() => (schedule.value = chosen()));

const { data: times, fault } = useLive(() => invoke('automations.nextTimes', { schedule: chosen() }), {
  source: chosen,
});
</script>

<template>
  <div class="cluster fields">
    <FormField v-slot="{ control }" class="grow" :label="t('automations.form.repeat')">
      <select v-model="picked.repeat" v-bind="control" class="input">
        <option v-for="repeat in REPEATS" :key="repeat" :value="repeat">
          {{ t(`automations.form.repeats.${repeat}`) }}
        </option>
      </select>
    </FormField>
    <FormField
      v-if="picked.repeat === 'month'"
      v-slot="{ control }"
      class="grow"
      :label="t('automations.form.dayOfMonth')"
    >
      <select v-model="picked.day" v-bind="control" class="input">
        <option v-for="day in LAST_DAY" :key="day" :value="day">
          {{ day === LAST_DAY ? t('automations.form.lastDay') : day }}
        </option>
      </select>
    </FormField>
    <FormField
      v-if="picked.repeat === 'interval'"
      v-slot="{ control }"
      class="grow"
      :label="t('automations.form.often')"
    >
      <select v-model="picked.minutes" v-bind="control" class="input">
        <option v-for="minutes in INTERVALS" :key="minutes" :value="minutes">{{ intervalWords(minutes) }}</option>
      </select>
    </FormField>
    <FormField v-else v-slot="{ control }" class="grow" :label="t('automations.form.at')">
      <input v-model="picked.time" v-bind="control" type="time" class="input" />
    </FormField>
  </div>
  <div
    v-if="picked.repeat === 'week'"
    class="cluster wrap fields"
    role="group"
    :aria-label="t('automations.form.days')"
  >
    <label v-for="day in WEEK" :key="day" class="cluster day">
      <input v-model="picked.days" type="checkbox" :value="day" />{{ dayName(day, 'short') }}
    </label>
  </div>
  <p v-if="fault" class="small tone-danger toned" role="alert">{{ fault.message.replace(/^\w+: /, '') }}</p>
  <div v-else class="cluster wrap small muted" role="status">
    {{ t('automations.form.next') }}
    <span v-for="time in times" :key="time" class="tag tone-accent">{{ dayAndTime(time) }}</span>
    <span v-if="picked.repeat === 'month' && picked.day > 28 && picked.day < LAST_DAY">{{
      t('automations.form.shortMonths')
    }}</span>
  </div>
</template>

<style scoped>
.fields {
  gap: 16px;
}
.input {
  height: 32px;
}
.day {
  gap: 5px;
}
</style>
