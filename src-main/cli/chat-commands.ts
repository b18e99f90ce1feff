import type { Command } from 'commander';
import { action } from './action.ts';
import type { ChatOptions } from './chat.ts';
import type { CreateOptions } from './create.ts';

export function addChatCommands(program: Command): void {
  program
    .command('chat')
    .description('say what you need; with no terminal, each line of input is a message')
    .argument('[message...]', 'the first message')
    .option(
      '--attach <path>',
      'a file or folder for the first message; may be repeated',
      (path, all: string[] = []) => [...all, path],
    )
    .option('--continue <id>', 'carry on an earlier conversation')
    .option('--model <model@provider>', 'the model for a new conversation')
    .action(
      action(async (session, words: string[], _: unknown, command: Command) =>
        (await import('./chat.ts')).chat(session, words.join(' '), command.optsWithGlobals<ChatOptions>()),
      ),
    );

  program
    .command('create')
    .description('write a new skill from a description, check it, and add it to the library')
    .argument('<description...>', 'what it should do, is given and returns')
    .option('--name <name>', 'its name in the library')
    .option('--draft', 'leave it as a draft')
    .option('--yes', 'add it without asking')
    .option('--model <model@provider>', 'the model that writes it')
    .action(
      action(async (session, words: string[], options: CreateOptions) =>
        (await import('./create.ts')).create(session, words.join(' '), options),
      ),
    );
}
