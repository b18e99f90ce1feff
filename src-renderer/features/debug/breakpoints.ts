import { createSharedComposable, useLocalStorage } from '@vueuse/core';
import { computed, inject, type InjectionKey, provide } from 'vue';

/** They are the person's own, and no part of the flow's file. */
const useSaved = createSharedComposable(() => useLocalStorage<[flow: string, node: string][]>('breakpoints', []));

function createBreakpoints(flow: () => string) {
  const saved = useSaved();
  const nodes = computed(() => saved.value.flatMap(([id, node]) => (id === flow() ? node : [])));
  function set(node: string, isOn: boolean) {
    const others = saved.value.filter(([id, each]) => id !== flow() || each !== node);
    saved.value = isOn ? [...others, [flow(), node]] : others;
  }
  return { nodes, set };
}

const BREAKPOINTS: InjectionKey<ReturnType<typeof createBreakpoints>> = Symbol('breakpoints');

export const provideBreakpoints = (flow: () => string): void => provide(BREAKPOINTS, createBreakpoints(flow));

/** Undefined on a canvas that cannot be debugged. */
export const useBreakpoints = () => inject(BREAKPOINTS, undefined);
