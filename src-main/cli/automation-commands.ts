import type { Command } from 'commander';

export function addAutomationCommands(_program: Command): void {}
