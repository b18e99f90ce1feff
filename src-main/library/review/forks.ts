import type { Graph } from '../../flow/format.ts';
import type { Fork } from './types.ts';

const LONGEST_CALL = 2000;

const QUOTED = String.raw`("(?:[^"\\]|\\.)*"|'[^'\n]*'|“[^”\n]*”|\x60[^\x60\n]*\x60)`;
const SKILL_KEY = new RegExp(String.raw`\bskill["']?\s*[:=：]\s*${QUOTED}`);
const INPUT_KEY = new RegExp(String.raw`\binput["']?\s*[:=：]\s*(?:${QUOTED}|([^\n]*))`);
const POSITIONAL = new RegExp(String.raw`^fork\s*[(（]\s*${QUOTED}(?:\s*[,，]\s*(?:${QUOTED}|([^\n]*)))?`);
/** A call, or the bare JSON of its arguments. */
const CALL = /(?<![\w.])(?:tools\.)?(fork\s*[(（]\s*\{?)|\{(?=\s*"skill"\s*:)/g;
const FORK_WORD = /\bfork(?:s|ed|ing)?\b|派生/i;
const DESCRIBED = /(?=((?:\bfork(?:s|ing)?\b(?! (?:the|a|this|your) (?:repo|project))|派生)[^\n]{0,400}))/gi;
const CLAUSE_END = /[.!?]\s|。|fork\s*[(（]|\s(?:read|see)\s|阅读|参见/i;
const NAME = /[\w\p{Script=Latin}./-]+|(?<=[`"“])[\p{L}\p{N}_./-]+(?=[`"”])/gu;
const PLAINLY_NAMED = /^(?:fork(?:s|ing)?|派生)\s*[`"“]?([\w./-]+\.md)\b/i;
const PLACEHOLDER = /<[^<>]*>|\$?\{[^{}]*\}|\.{3}|…/g;

export const mayFork = (text: string): boolean => FORK_WORD.test(text);

export function lineAt(text: string, at: number): number {
  const ending = text.includes('\n') ? '\n' : '\r';
  let line = 1;
  for (let end = text.indexOf(ending); end >= 0 && end < at; end = text.indexOf(ending, end + 1)) line++;
  return line;
}

export function lineAround(text: string, at: number): string {
  const end = text.indexOf('\n', at);
  return text.slice(text.lastIndexOf('\n', at) + 1, end < 0 ? undefined : end);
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
    const ref = (placed?.[1] ?? named?.[1])?.slice(1, -1).trim();
    const [, quoted, bare] = INPUT_KEY.exec(call) ?? placed?.slice(1) ?? [];
    const input = quoted?.slice(1, -1) ?? bare;
    if (!opening && (input === undefined || !mayFork(text))) return [];
    // In code, the name may be a variable.
    if (!ref) return whole.startsWith('tools.') ? [{ ref: '<any>', at, concrete: true }] : [];
    return [{ ref, at, concrete: true, input }];
  });
}

/** "Fork" has other meanings, so in prose it counts only beside the name of a skill file. */
function describedIn(text: string, neighbours: string[], calls: Found[]): Found[] {
  const stems = new Set(neighbours.map(stemOf));
  const seen = new Set(calls.map(({ ref }) => stemOf(ref)));
  const found: Found[] = [];
  for (const { index, 1: rest = '' } of text.matchAll(DESCRIBED)) {
    const [sentence = ''] = rest.split(CLAUSE_END, 1);
    for (const { index: offset, 0: word } of sentence.matchAll(NAME)) {
      const ref = word.replace(/\.$/, '');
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

/** `neighbours` are the skill files that lie beside or below it. */
export function forksInMarkdown(text: string, neighbours: string[]): Fork[] {
  const calls = callsIn(text);
  return grouped(text, [...calls, ...describedIn(text, neighbours, calls)], /\bwait\b|等待/i);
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
