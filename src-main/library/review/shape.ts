import { lineAround, placeholdersIn, withoutWaiting } from './forks.ts';
import type { Remark, Step } from './types.ts';

/** How deep a run may fork unless the person allows more. */
const USUAL_DEPTH = 3;

const CONDITION = /\b(if|unless|until|when|while|otherwise|at most)\b|最多|如果|若|否则|直到|当.*时/i;
const THE_TASK =
  /^\W*(the |whole |full |original |user['’]s )*(task|input|request|question|text)( text)?\W*$|^.(用户的?|原始)?(任务|输入|请求|问题).$/i;
const DEPENDS = /\b(results?|outputs?|summary|files?|approv\w+|after|once)\b|结果|输出|文件|批准|之后/i;
const LEAVES_FILES = /\w\.[a-z]{2,4}\b|\b(files?|artifacts?|saves?|writes?)\b|文件|写入|保存/i;

type Report = (step: Step, remark: Remark) => void;

/** A fork that waits its turn, though it takes only the task and nothing before it leaves anything behind. */
export function serialRemarks({ text, forks, skill }: Step): Remark[] {
  if (skill.kind !== 'agent') return [];
  return forks.flatMap(({ ref, at, group, input = '' }, place) => {
    const before = forks[place - 1];
    if (!before || before.group === group) return [];
    const sources = forks.filter((fork) => fork.group === group).map((fork) => placeholdersIn(fork.input ?? ''));
    if (!sources.every((each) => each.length > 0 && each.every((source) => THE_TASK.test(source)))) return [];
    const between = withoutWaiting(text.slice(before.at, at)) + input;
    const earlier = forks.filter((fork) => fork.group === before.group).flatMap(({ targets }) => targets);
    const hasEffects = earlier.some(({ skill }) => skill.kind !== 'agent' || LEAVES_FILES.test(skill.output));
    if (hasEffects || CONDITION.test(between) || DEPENDS.test(between) || between.includes('ask_user')) return [];
    const message = `${ref} waits for ${before.ref}, but uses nothing from it. Fork both before the wait, so that they run at the same time.`;
    return [{ code: 'needless-serial', at, message }];
  });
}

/** Reports each cycle at the fork that closes it, and a chain that is too deep at the fork that starts it. */
export function checkShape(entry: Step, report: Report): void {
  const longest = new Map<Step, Step[]>();
  const trail: { step: Step; at: number }[] = [];
  const titles = (steps: Step[]) => steps.map(({ node }) => node.file ?? node.title).join(' → ');

  function reportCycle(start: number): void {
    const loop = trail.slice(start);
    const own = loop.findLast(({ step }) => step.node.file);
    if (!own) return;
    const mayEnd = loop.some(
      ({ step, at }) => step.skill.kind !== 'agent' || CONDITION.test(lineAround(step.text, at)),
    );
    const way = titles([...loop, ...loop.slice(0, 1)].map(({ step }) => step));
    const message = mayEnd
      ? `These can start each other again: ${way}. Each round goes one level deeper, so make sure that it ends early.`
      : `These start each other without end: ${way}. Remove a fork, or say when to stop.`;
    report(own.step, { code: 'cycle', at: own.at, message, isError: !mayEnd });
  }

  function chainFrom(step: Step): Step[] {
    let chain = longest.get(step);
    if (chain) return chain;
    chain = [];
    for (const { at, targets } of step.forks) {
      trail.push({ step, at });
      for (const target of targets) {
        const start = trail.findIndex((each) => each.step === target);
        if (start >= 0) reportCycle(start);
        else if (chainFrom(target).length > chain.length) chain = chainFrom(target);
      }
      trail.pop();
    }
    longest.set(step, [step, ...chain]);
    return [step, ...chain];
  }

  const chain = chainFrom(entry);
  if (chain.length - 1 <= USUAL_DEPTH) return;
  const at = entry.forks.find(({ targets }) => targets.includes(chain[1] as Step))?.at ?? 0;
  const message = `Its steps nest ${chain.length - 1} deep (${titles(chain)}), and a run usually allows ${USUAL_DEPTH}. Fork the lower steps from higher up.`;
  report(entry, { code: 'too-deep', at, message });
}
