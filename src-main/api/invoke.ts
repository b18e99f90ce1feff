import type { z } from 'zod';
import { Problem } from '../base/problem.ts';
import { type Caller, checked, type Command } from './command.ts';
import { appCommands } from './commands/app.ts';
import { inboxCommands } from './commands/inbox.ts';
import { installCommands } from './commands/install.ts';
import { formatsCommands } from './commands/formats.ts';
import { searchCommands } from './commands/search.ts';
import { connectorsCommands } from './commands/connectors.ts';
import { libraryCommands } from './commands/library.ts';
import { modelCommands } from './commands/models.ts';
import { previewCommands } from './commands/preview.ts';
import { readinessCommands } from './commands/readiness.ts';
import { runCommands } from './commands/runs.ts';
import { safetyCommands } from './commands/safety.ts';
import { automationCommands } from './commands/automations.ts';
import { chatCommands } from './commands/chat.ts';
import { editorCommands } from './commands/editor.ts';
import { flowDebugCommands } from './commands/flow-debug.ts';
import { flowExportCommands } from './commands/flow-export.ts';
import { flowCommands } from './commands/flows.ts';
import { convertCommands } from './commands/convert.ts';
import { embeddedModelCommands } from './commands/embedded-model.ts';
import { manyCommands } from './commands/many.ts';
import { optimizeCommands } from './commands/optimize.ts';
import { scaffoldCommands } from './commands/scaffold.ts';
import { skillTestCommands } from './commands/skill-tests.ts';
import { spendingCommands } from './commands/spending.ts';
import type { Runtime } from './runtime.ts';

const commands = {
  ...appCommands,
  ...inboxCommands,
  ...installCommands,
  ...formatsCommands,
  ...searchCommands,
  ...connectorsCommands,
  ...libraryCommands,
  ...modelCommands,
  ...readinessCommands,
  ...runCommands,
  ...safetyCommands,
  ...previewCommands,
  ...automationCommands,
  ...chatCommands,
  ...editorCommands,
  ...flowDebugCommands,
  ...flowExportCommands,
  ...flowCommands,
  ...convertCommands,
  ...embeddedModelCommands,
  ...manyCommands,
  ...optimizeCommands,
  ...scaffoldCommands,
  ...skillTestCommands,
  ...spendingCommands,
};

export type CommandName = keyof typeof commands;
export type InputOf<Name extends CommandName> = z.input<(typeof commands)[Name]['input']>;
export type OutputOf<Name extends CommandName> = Awaited<ReturnType<(typeof commands)[Name]['handler']>>;
export type Invoke = <Name extends CommandName>(name: Name, input: InputOf<Name>) => Promise<OutputOf<Name>>;

/** The one way in for every front: checks the caller and the input, then runs the command. */
export function invokerFor(runtime: Runtime, caller: Caller): Invoke {
  const invoke = async (name: CommandName, input: unknown): Promise<unknown> => {
    const command = Object.hasOwn(commands, name) ? (commands[name] as Command) : undefined;
    if (!command?.callers.includes(caller)) throw new Problem('not-allowed', `There is no command ${name} here.`);
    return command.handler(checked(command.input, input), runtime);
  };
  return invoke as Invoke;
}
