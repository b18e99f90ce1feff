import type { Graph } from '../../flow/format.ts';
import type { Fork } from './types.ts';

const LONGEST_CALL = 2000;

const QUOTED = String.raw`("(?:[^"\\]|\\.)*"|'[^'\n]*'|“[^”\n]*”|\x60[^\x60\n]*\x60)`;
const SKILL_KEY = new RegExp(String.raw`\bskill["']?\s*[:=：]\s*(?:${QUOTED}|([\w./-]+\.md)\b)`);
const INPUT_KEY = new RegExp(String.raw`\binput["']?\s*[:=：]\s*(?:${QUOTED}|([^\n]*))`);
const POSITIONAL = new RegExp(String.raw`^fork\s*[(（]\s*${QUOTED}(?:\s*[,，]\s*(?:${QUOTED}|([^\n]*)))?`);
/** A call, or the bare JSON of its arguments. */
const CALL = /(?<![\w.])(?:tools\.)?(fork\s*[(（]\s*\{?)|\{(?=\s*"skill"\s*:)/g;
const FORK_WORD = /\bfork(?:s|ed|ing)?\b|派生/i;
const DESCRIBED = /(?=((?:\bfork(?:s|ing)?\b(?! (?:the|a|this|your) (?:repo|project))|派生)[^\n]{0,400}))/gi;
/** Other words for it, which count only where the names of steps follow at once. */
const HANDED_ON =
  /(?:\b(?:run|call|invoke|start|spawn|(?:delegate|hand)(?: \w+){0,3} to) |调用|运行|启动|交给)(?=((?:[ `"“]*[\p{L}\p{N}_./-]{1,100}?\.md[ `"”]*(?:,|and |then |[和与及、])*)+))/giu;
const FORBIDDEN = /(\bnever|\bnot|n['’]t|不要|不得|不能|禁止|勿) ?$/i;
const CLAUSE_END = /[.!?]\s|。|fork\s*[(（]|\s(?:read|see)\s|阅读|参见/i;
const NAME = /\p{Script=Han}{1,100}\.md|[\w\p{Script=Latin}./-]+|(?<=[`"“])[\p{L}\p{N}_./-]+(?=[`"”])/gu;
const PLAINLY_NAMED = /^(?:fork(?:s|ing)?|派生)\s*[`"“]?([\w./-]+\.md)\b/i;
const PLACEHOLDER = /<[^<>]*>|\$?\{[^{}]*\}|\.{3}|…/g;

const BODY_MARKER = /^<!--\s*body\s*-->/im;
const WAITING = /\bwait for (\w+ ){0,2}(results?|outputs?|answers?)|等待.{0,6}?(结果|返回|输出)+/gi;

export const mayFork = (text: string): boolean => FORK_WORD.test(text) || text.search(HANDED_ON) >= 0;

export const bodyStart = ({ text }: { text: string }): number => Math.max(0, text.search(BODY_MARKER));

/** Waiting for a result is not yet using it. */
export const withoutWaiting = (text: string): string => text.replace(WAITING, '');

export function lineAt(text: string, at: number): number {
  const ending = text.includes('\n') ? '\n' : '\r';
  let line = 1;
  for (let end = text.indexOf(ending); end >= 0 && end < at; end = text.indexOf(ending, end + 1)) line++;
  return line;
}

/** With the line that leads up to it by a colon, as to a list or a block of code. */
export function lineAround(text: string, at: number): string {
  const [start, end] = [text.lastIndexOf('\n', at) + 1, text.indexOf('\n', at)];
  const before = text.slice(Math.max(0, start - LONGEST_CALL), start).split('\n');
  const lead = before.findLast((line) => !/^\s*(```\w*\s*)?$|^\W*fork\s*\(/.test(line)) ?? '';
  return `${/[:：]\s*$/.test(lead) ? lead : ''}\n${text.slice(start, end < 0 ? undefined : end)}`;
}

export const placeholdersIn = (text: string): string[] => text.match(PLACEHOLDER) ?? [];

/** The skill is chosen while it runs. */
export const isOpen = ({ ref }: Fork): boolean => placeholdersIn(ref).length > 0;

/** A file's name as a fork may give it: without its extension, or a package's entry file. */
export const stemOf = (file: string): string =>
  file.replace(/^\.\/|(\/(entry|skill))?\.(md|ts|m?js)$|\/workflow\.ya?ml$/gi, '');

/** The files that a name with placeholders, such as `steps/<kind>.md`, may stand for. */
export function filesMatching(ref: string, files: string[]): string[] {
  const parts = stemOf(ref).split(PLACEHOLDER);
  const [start = '', end = ''] = [parts[0], parts.at(-1)];
  return start || end ? files.filter((file) => stemOf(file).startsWith(start) && stemOf(file).endsWith(end)) : [];
}

type Found = Omit<Fork, 'group'>;

function callsIn(text: string): Found[] {
  const starts = [...text.matchAll(CALL)];
  return starts.flatMap(({ index: at, 0: whole, 1: opening }, place) => {
    const end = Math.min(starts[place + 1]?.index ?? Infinity, at + LONGEST_CALL);
    const [call = ''] = text.slice(at + whole.indexOf(opening ?? '{'), end).split(/\n\s*\n|\bwait\s*\(|```/, 1);
    const [named, placed] = [SKILL_KEY.exec(call), POSITIONAL.exec(call)];
    const ref = (placed?.[1] ?? named?.[1])?.slice(1, -1).trim() ?? named?.[2];
    const [, quoted, bare] = INPUT_KEY.exec(call) ?? placed?.slice(1) ?? [];
    const input = quoted?.slice(1, -1) ?? bare;
    if (!opening && (input === undefined || !FORK_WORD.test(text))) return [];
    // In code, the name may be a variable.
    if (!ref) return whole.startsWith('tools.') ? [{ ref: '<any>', at, concrete: true }] : [];
    return [{ ref, at, concrete: true, input }];
  });
}

/** "Fork" has other meanings, so in prose it counts only beside the name of a skill file. */
function describedIn(text: string, neighbours: string[], calls: Found[], wordings: RegExp[]): Found[] {
  const stems = new Set(neighbours.map(stemOf));
  const seen = new Set(calls.map(({ ref }) => stemOf(ref)));
  const found: Found[] = [];
  for (const { index, 1: rest = '' } of wordings.flatMap((wording) => [...text.matchAll(wording)])) {
    if (FORBIDDEN.test(text.slice(Math.max(0, index - 10), index))) continue;
    const [sentence = ''] = rest.split(CLAUSE_END, 1);
    for (const { index: offset, 0: word } of sentence.matchAll(NAME)) {
      // Chinese has no spaces to show where a name begins.
      const inChinese = /^\p{Script=Han}/u.test(word) && neighbours.find((file) => word.endsWith(file));
      const ref = inChinese || word.replace(/\.$/, '');
      const isMarked = ref !== stemOf(ref) || /[`"“]/.test(sentence.charAt(offset - 1)) || calls.length === 0;
      const isSkill = (isMarked && stems.has(stemOf(ref))) || ref === PLAINLY_NAMED.exec(sentence)?.[1];
      if (!isSkill || seen.has(stemOf(ref))) continue;
      seen.add(stemOf(ref));
      found.push({ ref, at: index + offset, concrete: false });
    }
  }
  return found;
}

function grouped(text: string, found: Found[], wait: RegExp): Fork[] {
  let group = 0;
  return found
    .sort((a, b) => a.at - b.at)
    .map((fork, place) => {
      const before = found[place - 1];
      if (before && wait.test(text.slice(before.at, fork.at).replace(before.input ?? '', ''))) group++;
      return { ...fork, group };
    });
}

/** `neighbours` are the skill files that lie beside or below it. In a SKILL.md, to "run" one is to read and follow it. */
export function forksInMarkdown(text: string, neighbours: string[], isSkillMd: boolean): Fork[] {
  const calls = callsIn(text);
  const described = describedIn(text, neighbours, calls, isSkillMd ? [DESCRIBED] : [DESCRIBED, HANDED_ON]);
  return grouped(text, [...calls, ...described], /\bwait\b|等待/i);
}

export const forksInCode = (text: string): Fork[] => grouped(text, callsIn(text), /\bwait\s*\(/);

export const nodesOf = ({ nodes }: Graph): Graph['nodes'] =>
  nodes.flatMap((node) => (node.type === 'for' ? [node, ...nodesOf(node.config.body)] : [node]));

/** Where a flow's file declares a node. */
export function nodeAt(text: string, id: string): number {
  const declared = [...text.matchAll(/\bid["']?: *["']?([^\s"',}]+)/g)].find((match) => match[1] === id);
  return declared?.index ?? 0;
}

export const forksInFlow = (text: string, flow: Graph): Fork[] =>
  nodesOf(flow)
    .filter((node) => node.type === 'skill')
    .map(({ id, config }, group) => ({ ref: config.skill, at: nodeAt(text, id), group, concrete: true }));
