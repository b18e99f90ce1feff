import {
  BookOpen,
  ChartColumn,
  CircleCheck,
  FilePen,
  FileText,
  FolderInput,
  FolderSearch,
  GitFork,
  GitMerge,
  Globe,
  MessageCircleQuestion,
  PackagePlus,
  Plug,
  Search,
  SquareTerminal,
  Table2,
  Trash2,
  Wrench,
} from '@lucide/vue';
import type { Component } from 'vue';
import { toolOf } from './other-hosts.ts';

const ICONS = new Map(
  Object.entries({
    read_file: FileText,
    write_file: FilePen,
    edit_file: FilePen,
    move_file: FolderInput,
    delete_file: Trash2,
    list_files: FolderSearch,
    query_table: Table2,
    draw_chart: ChartColumn,
    answer: CircleCheck,
    check_skill: CircleCheck,
    search_files: FolderSearch,
    search_manual: BookOpen,
    shell: SquareTerminal,
    fetch_page: Globe,
    web_search: Globe,
    grep: FolderSearch,
    search: Search,
    import_skill: PackagePlus,
    connector_tools: Plug,
    connector_call: Plug,
    help: BookOpen,
    skill: BookOpen,
    fork: GitFork,
    wait: GitMerge,
    ask_user: MessageCircleQuestion,
  }),
);

export const toolIcon = (tool: string): Component => ICONS.get(toolOf(tool)) ?? Wrench;
