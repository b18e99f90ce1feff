import { Braces, FileCode, MessageCircleQuestion, Sparkles, SquareTerminal, Workflow } from '@lucide/vue';
import type { Component } from 'vue';
import type { SkillKind } from '../../../src-main/api/types.ts';

export const KIND_ICONS: Record<SkillKind, Component> = {
  agent: Sparkles,
  script: FileCode,
  function: Braces,
  command: SquareTerminal,
  channel: MessageCircleQuestion,
  flow: Workflow,
};
