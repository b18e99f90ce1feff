import type { Command } from 'commander';

export function addOptimizeCommand(_program: Command): void {}
