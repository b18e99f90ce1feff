import type { Entry } from '../front-matter.ts';
import type { Skill } from '../types.ts';
import type { Settings } from '../values.ts';
import type { Servers } from './manifests.ts';
import type { Tree } from './tree.ts';

export type FormatId = 'claude' | 'skillhub' | 'openclaw' | 'soul' | 'agentscope' | 'mcp-server' | 'markus' | 'fsm';

/** A skill in no format in particular. Every export starts from it. */
export interface Neutral {
  skill: Skill;
  /** Its front matter as written, unknown keys included. */
  entries: Entry[];
  body: string;
  servers: Servers;
  /** Its files, which a format adds to. SKILL.md is yet to be rewritten. */
  files: Tree;
  /** What the person should know of the export. */
  notes: string[];
}

/** A folder that may hold a skill. */
export interface Source {
  folder: string;
  /** The file or folder of this name, in any case, as it is spelled there. */
  find(...names: string[]): string | undefined;
  names: string[];
  /** Empty where there is none. */
  text(...names: string[]): string;
  /** It has an entry file that the library reads as it is. */
  hasEntry: boolean;
  /** It has none, but folders below it do. */
  isCollection: boolean;
}

/** What the SKILL.md of an import is made from. */
export interface Draft {
  /** Markdown, with or without front matter. */
  text: string;
  /** Used where the front matter does not give them. */
  settings?: Settings;
  /** The file that is nothing but this text, written by an export. */
  replaces?: string;
}

export interface Format {
  id: FormatId;
  title: string;
  /** How it is recognised, and what an export holds, for people. */
  detectedBy: string;
  writes: string;
  detect(source: Source): boolean | Promise<boolean>;
  /** Asked only of a folder with no entry file. Nothing means that the library reads it as it is. */
  read?(source: Source): Draft | undefined | Promise<Draft | undefined>;
  /** Absent where the format is for flows, which have no neutral form. */
  write?(neutral: Neutral): Promise<void>;
}
