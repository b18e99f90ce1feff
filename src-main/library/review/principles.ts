import { estimateTokens } from '../../base/text.ts';
import { bodyStart, isOpen, lineAround, nodeAt, nodesOf, placeholdersIn, withoutWaiting } from './forks.ts';
import { isSkillMd } from './steps.ts';
import type { Remark, Step } from './types.ts';

const BUDGET = { leaf: 500, orchestrator: 3000 };
/** Tokens that may come before the first fork: enough to introduce it. */
const LEAD_IN = 120;

const SHELL_CALL = /(?<![\w.])shell\(/;
/** "Shell" is an everyday word too, so it needs more to mark it. */
const calling = (tools: string) =>
  new RegExp(
    String.raw`(?<![\w./])(${tools})(?!\w|\.\w)|(?<=\x60|\b(?:call|use) (?:the )?|[调使]用 ?)shell\b|${SHELL_CALL.source}`,
  );
const OTHER_TOOL = calling('read_file|list_files|write_file|edit_file|web_search|fetch_page|connector_call');
const OUTSIDE_TOOL = calling('web_search|fetch_page|connector_call');
const COMMAND = /(?:\brun|\bexecute|运行|执行)[ :：]*`(?!fork|wait|finish)[a-z][\w.-]* [^`\n]+`/;
const TALK =
  /(?<!then |再|然后)(?:\b(?:explain|describe|outline) your (?:plan|approach|reasoning)|\bthink (?:carefully|step by step)|(?:解释|说明|阐述)(?:你的|一下)*(?:思路|计划|方案)|先(?:仔细|认真)?思考)/;
const SOME_FORK =
  /(?:^[-*\d. ]*|\b(?:then|and|first),? |, )fork (?:an?|the|one|each|every|two|three|several) (?!(?:\w+ )?(?:repo|project))|(?:fork|派生) ?[一两三多]个|\bfork\( ?skill/;
const SHELL_BLOCK = /^ *```(?:ba|z)?sh(?:ell)?\s*$/m;
const NEGATION = /\b(never|not|no|don['’]t|without)\b|不要|不得|禁止|勿|无需/i;
const NAMES_SOURCE = /\b(results?|outputs?|summary|from|returned|answer)\b|\w\.[a-z]{2,4}\b|结果|输出|返回|来自/i;
const SCORER = /scorer|grader|评分器|打分器/i;
const SCORING = /\b(scor(e|es|ing)|grad(e|es|ing)|judg(e|es|ing)|rates?|evaluat(e|es|ing))\b|评分|打分|评估|评判/i;
const OF_A_RUN =
  /\b(branch(es)?|sub-?agents?|(agent|skill|step)['’]s (run|work)|(agent|skill|the) runs?|BranchResult)\b|分支|子任务|执行(过程|结果)/i;
const FROM_SUMMARY =
  /\b(pars\w+|read\w*|from|on) (the|its|their|each) `?summar|(解析|读取|根据|从).{0,8}(summary|摘要)/i;
const RECORD = /turn[_ ]?logs?|fork[_ ]?groups?|branch_record/i;

/** The first match that is an instruction to do it, not to leave it. */
function instructed(pattern: RegExp, text: string, from: number, to?: number): RegExpExecArray | undefined {
  return [...text.slice(0, to).matchAll(new RegExp(pattern, 'gim'))].find(
    ({ index }) => index >= from && !NEGATION.test(text.slice(text.lastIndexOf('\n', index) + 1, index).slice(-40)),
  );
}

function actionFirst(step: Step): Remark[] {
  const { text, skill, forks } = step;
  const start = bodyStart(step);
  const first = forks.find(({ at }) => at >= start);
  // A skill that chooses what to fork has to look first.
  if (!first || forks.some(isOpen)) return [];
  const asked = text.indexOf('ask_user', start);
  const end = text.lastIndexOf('\n', Math.min(first.at, asked < 0 ? Infinity : asked)) + 1;
  const tool = instructed(OTHER_TOOL, text, start, end);
  if (tool) {
    const message = `It uses ${tool[1] ?? 'shell'} before its first fork. Start with the fork, and let that step do the looking.`;
    return [{ code: 'P1', at: tool.index, message }];
  }
  const talk = instructed(TALK, text, start, end);
  if (talk) {
    const message = 'It has the model talk or think before its first fork. Put the fork first, and explain afterwards.';
    return [{ code: 'P1', at: talk.index, message }];
  }
  const contract = start > 0 ? 0 : estimateTokens(skill.title + skill.input + skill.output);
  const tokens = estimateTokens(text.slice(start, end).trim()) - contract;
  const message = `About ${tokens} tokens of explanation come before the first fork. Put the fork first, and explain afterwards.`;
  return tokens > LEAD_IN ? [{ code: 'P1', at: first.at, message }] : [];
}

function concreteExamples(step: Step): Remark[] {
  const { forks, text, skill } = step;
  const remark = (at: number, what: string, ref: string) => ({
    code: 'P2',
    at,
    message: `${what} is only described. Show the call: fork({"skill": "${ref}", "input": "<the task>"}).`,
  });
  const unnamed = forks.length === 0 && !isSkillMd(skill) && instructed(SOME_FORK, text, bodyStart(step));
  if (unnamed) return [remark(unnamed.index, 'A fork', 'step.md')];
  return forks.filter(({ concrete }) => !concrete).map(({ ref, at }) => remark(at, `The fork of ${ref}`, ref));
}

function dataFlow({ text, forks }: Step): Remark[] {
  return forks.flatMap(({ ref, at, input, group, concrete, targets }) => {
    const takesInput = targets.some(({ skill }) => skill.input || skill.inputs.length > 0);
    const isBlank = input === undefined ? takesInput : /^[\s.…<>]+$/.test(input) || (!input && takesInput);
    const isUnsourced = group > 0 && input !== undefined && takesInput && placeholdersIn(input).length === 0;
    if (!concrete || !(isBlank || isUnsourced)) return [];
    const words = forks.reduce((line, fork) => line.replaceAll(fork.ref, ''), withoutWaiting(lineAround(text, at)));
    if (NAMES_SOURCE.test(words)) return [];
    const message = `It does not say where the input of ${ref} comes from. Name the source, such as <the task> or <the summary of an earlier step>.`;
    return [{ code: 'P3', at, message }];
  });
}

function scorerAlignment({ skill, text }: Step): Remark[] {
  const label = `${skill.name} ${skill.title}`;
  const [purpose = ''] = skill.description.split(/[.!?]\s|。/, 1);
  const scores = SCORER.test(label) || SCORING.test(`${label} ${purpose}`);
  const subject = `${purpose} ${skill.input}`;
  const isOfRun =
    OF_A_RUN.test(subject) || (SCORER.test(label) && (FROM_SUMMARY.test(text) || /summary|摘要/i.test(skill.input)));
  if (!scores || !isOfRun || RECORD.test(text)) return [];
  const message =
    'It scores other steps by what they say of themselves. Give it their turn_log and fork_groups, which wait({"record": true}) returns.';
  return [
    {
      code: 'P4',
      at: Math.max(0, text.search(FROM_SUMMARY), text.search(/summary|摘要/i), text.search(/\S/)),
      message,
    },
  ];
}

/** A skill that stands alone has no steps to hand a command to, so only a call that it spells out counts. */
function wrappedTools(step: Step): Remark[] {
  const { text, forks, isEntry } = step;
  const patterns =
    forks.length > 0 ? [OUTSIDE_TOOL, SHELL_BLOCK, COMMAND] : isEntry ? [SHELL_CALL] : [SHELL_CALL, SHELL_BLOCK];
  const call = patterns.map((pattern) => instructed(pattern, text, bodyStart(step))).find(Boolean);
  if (!call || forks.some(isOpen)) return [];
  const message = `It has the model call ${call[1] ?? 'shell'} itself. Wrap that in a function skill and fork it, so that it is done the same way each time.`;
  return [{ code: 'P5', at: call.index, message }];
}

function tokenBudget({ node, forks, text }: Step): Remark[] {
  const [limit, what, remedy] =
    forks.length > 0
      ? [BUDGET.orchestrator, 'forks others', 'Move detail into its steps.']
      : [BUDGET.leaf, 'forks nothing', 'Shorten it, split it into steps, or move detail to files read when needed.'];
  const message = `It has about ${node.tokens} tokens, and a skill that ${what} should stay under ${limit}. ${remedy}`;
  return node.tokens >= limit ? [{ code: 'P6', at: Math.max(0, text.search(/\S/)), message }] : [];
}

/** Code has no prompt to judge, and in a flow the engine sees to order and data. */
export function principleRemarks(step: Step): Remark[] {
  const { program } = step.skill;
  if (program.kind === 'agent') {
    return [actionFirst, concreteExamples, dataFlow, scorerAlignment, wrappedTools, tokenBudget].flatMap((check) =>
      check(step),
    );
  }
  if (program.kind !== 'flow') return [];
  return nodesOf(program.flow).flatMap((node) => {
    const tokens = node.type === 'llm' ? estimateTokens(node.config.prompt) : 0;
    const message = `The prompt of “${node.name}” has about ${tokens} tokens, and should stay under ${BUDGET.leaf}. Shorten it, or split the step.`;
    return tokens >= BUDGET.leaf ? [{ code: 'P6', at: nodeAt(step.text, node.id), message }] : [];
  });
}
