import { Command, CommanderError, Option } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import type { SkillSummary } from '../api/types.ts';
import { toFailure } from '../base/problem.ts';
import { action, print, tell } from './action.ts';
import { addDoctorCommand } from './doctor.ts';
import { table } from './format.ts';
import { addInstallCommands } from './install-commands.ts';
import { addFormatsCommands } from './formats-commands.ts';
import { addSearchCommands } from './search-commands.ts';
import { addConnectorsCommands } from './connectors-commands.ts';
import { addInboxCommands } from './inbox-commands.ts';
import { addAutomationCommands } from './automation-commands.ts';
import { addChatCommands } from './chat-commands.ts';
import { addConvertCommand } from './convert-commands.ts';
import { addModelCommands } from './model-commands.ts';
import { addOptimizeCommand } from './optimize-commands.ts';
import { addTestCommand } from './test-commands.ts';
import type { InitOptions } from './init.ts';
import { openApp } from './open-app.ts';
import { addRunCommand, addRunsCommands } from './run-commands.ts';

const WRONG_USAGE = 2;

function defineProgram(asJson: boolean): Command {
  const program = new Command('skillbook')
    .description('Run AI skills on your files. With no command, opens the app.')
    .version(asJson ? JSON.stringify({ version: manifest.version }) : manifest.version)
    .option('--json', 'print one JSON value')
    .configureHelp({ showGlobalOptions: true })
    .showHelpAfterError('See: skillbook --help')
    .exitOverride();

  program
    .command('init')
    .description('connect a model')
    .option('--provider <id>', 'such as openrouter, ollama or custom')
    .option('--model <id>', 'the model to use')
    .option('--url <address>', "the server's address")
    .option('--key-stdin', 'read the key from standard input')
    .action(action(async (session, options: InitOptions) => (await import('./init.ts')).init(session, options)));

  program
    .command('list')
    .description('list the skills in the library')
    .addOption(new Option('--type <type>', 'only those of one type').choices(['builtin', 'custom', 'system']))
    .action(
      action(async ({ invoke }, { type }: { type?: SkillSummary['type'] }) => {
        const json = await invoke('library.list', { type });
        const rows = json.map((skill) => [
          skill.id,
          skill.type,
          skill.problem ? `Cannot run: ${skill.problem}` : skill.description,
        ]);
        return { json, text: table(rows, 'No skills.') };
      }),
    );

  addInstallCommands(program);
  addFormatsCommands(program);
  addSearchCommands(program);
  addConnectorsCommands(program);
  addDoctorCommand(program);
  addRunCommand(program);
  addRunsCommands(program);
  addInboxCommands(program);
  addAutomationCommands(program);
  addChatCommands(program);
  addConvertCommand(program);
  addModelCommands(program);
  addOptimizeCommand(program);
  addTestCommand(program);
  return program;
}

/** Exit status: 0 done, 1 failed or invalid, 2 wrong usage. */
export async function main(argv: string[]): Promise<void> {
  const args = argv.slice(2);
  const asJson = args.includes('--json');
  // A reader such as `head` may leave early, which must not end a run.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
  // That a part of Node is experimental is nothing that a person can act on.
  process
    .removeAllListeners('warning')
    .on('warning', ({ name, message }) => name === 'ExperimentalWarning' || tell(message));
  try {
    if (args.every((arg) => arg === '--json')) print(await openApp(), asJson);
    else await defineProgram(asJson).parseAsync(args, { from: 'user' });
  } catch (error) {
    const isUsage = error instanceof CommanderError;
    if (isUsage && error.exitCode === 0) return;
    const failure = isUsage
      ? { code: 'usage', message: error.code === 'commander.help' ? 'A command is missing.' : error.message }
      : toFailure(error);
    // Commander has said its piece, and leaving a prompt with Ctrl-C needs no comment.
    if (!isUsage && !(error instanceof Error && error.name === 'ExitPromptError')) tell(failure.message);
    print({ json: { error: failure }, text: '' }, asJson);
    process.exitCode = failure.code === 'usage' ? WRONG_USAGE : 1;
  }
}
