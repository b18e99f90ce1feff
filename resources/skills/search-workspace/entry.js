export const title = 'Search my files';
export const description =
  'Find the passages in a folder of documents that answer a question, even where they use other words. It needs no AI model, and your files stay on this computer.';
export const input = 'A question, and a folder of PDF, Word, Excel, PowerPoint or text files.';
export const output = 'The best passages, each with its file and its page, slide, row or line.';
export const inputs = [
  { name: 'query', type: 'string', required: true, description: 'What you are looking for, in your own words.' },
  { name: 'folder', type: 'folder', required: true, description: 'The folders inside it are searched too.' },
  { name: 'results', type: 'integer', default: '10', description: 'How many passages to list, up to 200.' },
];
export const repeatable = true;

const SHOWN = 5;

const ENGLISH = {
  file: 'Search results.xlsx',
  sheets: ['Passages', 'Not searched'],
  columns: ['Rank', 'File', 'Place', 'Passage'],
  reason: 'Reason',
  place: { page: 'page #', slide: 'slide #', sheet: 'sheet #', row: 'row #', heading: '“#”', line: 'line #' },
  searched: (count) => `Searched ${count} ${count === 1 ? 'file' : 'files'}`,
  meaning: ' by meaning and by words.',
  words: ' **by words only**, so a passage that says it in other words is missed.',
  declined: 'To search by meaning, run this again and choose Download.',
  fault: 'The search model could not be used:',
  none: 'No passage fits. Try other words.',
  more: (count) => `The workbook lists ${count} more.`,
  unread: (count) => `**Not searched (${count})**`,
};

const CHINESE = {
  file: '搜索结果.xlsx',
  sheets: ['段落', '未搜索'],
  columns: ['排名', '文件', '位置', '段落'],
  reason: '原因',
  place: {
    page: '第 # 页',
    slide: '第 # 张幻灯片',
    sheet: '工作表 #',
    row: '第 # 行',
    heading: '“#”',
    line: '第 # 行',
  },
  searched: (count) => `已搜索 ${count} 个文件`,
  meaning: '，按字词和含义匹配。搜索模型只懂英文，中文主要靠字词匹配。',
  words: '，**只按字词匹配**，换了说法的段落会被漏掉。',
  declined: '如需按含义搜索，请再次运行并选择下载。',
  fault: '无法使用搜索模型：',
  none: '没有相符的段落，请换个说法。',
  more: (count) => `工作簿中还有 ${count} 条。`,
  unread: (count) => `**未搜索（${count}）**`,
};

const plain = (text) => text.replace(/[\\`*_[\]<>|#&~]|^[-+=]|(?<=^\d+)[.)]/gm, '\\$&');

export default async function search({ args: { query, folder, results } }, tools) {
  if (results < 1 || results > 200) throw new Error('Ask for 1 to 200 results.');
  const { passages, by, fault, read, unread } = await tools.search_files({ path: folder, query, limit: results });
  const words = /\p{sc=Han}/u.test(query) ? CHINESE : ENGLISH;
  const skipped = unread.slice(0, SHOWN).map(({ file, reason }) => `- ${plain(file)}: ${plain(reason)}`);
  if (read === 0) throw new Error([`There is nothing in ${folder} that can be searched.`, ...skipped].join('\n'));

  const placeOf = (passage) =>
    Object.entries(words.place)
      .flatMap(([kind, form]) => (passage[kind] ? form.replace('#', () => passage[kind]) : []))
      .join(', ');
  const rows = passages.map((passage, index) => [index + 1, passage.file, placeOf(passage), passage.text]);
  const sheets = { [words.sheets[0]]: [words.columns, ...rows] };
  if (unread.length > 0)
    sheets[words.sheets[1]] = [[words.columns[1], words.reason], ...unread.map(({ file, reason }) => [file, reason])];
  const isSaved = rows.length + unread.length > 0;
  if (isSaved) await tools.write_file({ path: words.file, content: sheets });

  const quoted = ([rank, file, place, text]) =>
    `**${rank}. ${plain(file)}**${place && ` · ${plain(place)}`}\n\n> ${plain(text).replaceAll('\n', '  \n> ')}`;
  const why = fault ? `${words.fault} ${plain(fault)}` : words.declined;
  const parts = [
    words.searched(read) + (by === 'meaning' ? words.meaning : `${words.words} ${why}`),
    ...(rows.length > 0 ? rows.slice(0, SHOWN).map(quoted) : [words.none]),
    rows.length > SHOWN && words.more(rows.length - SHOWN),
    unread.length > 0 && `${words.unread(unread.length)}\n\n${skipped.join('\n')}`,
  ];
  return { summary: parts.filter(Boolean).join('\n\n'), artifacts: isSaved ? [words.file] : [] };
}
