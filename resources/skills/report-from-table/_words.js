export const literal = (text) =>
  String(text)
    .replace(/[\\`*_[\]<>|~#]/g, '\\$&')
    .replace(/\s+/g, ' ');

export const WORDS = {
  en: {
    ...{ file: 'Report', chart: 'Charts/Chart', points: 'Main points', about: 'About these figures' },
    ...{ day: 'Day', month: 'Month', year: 'Year', rows: 'Rows', share: 'Share', all: 'All', blank: '(blank)' },
    measure: (calculation, name) => ({ total: name, average: `Average ${name}`, count: 'Number of rows' })[calculation],
    heading: (measure, group) => `${measure} by ${group}`,
    others: (count) => `${count} others`,
    extremes: (high, low) => `Highest: ${high.label}, with ${high.shown}. Lowest: ${low.label}, with ${low.shown}.`,
    source: (rows, file) => `Calculated from ${rows} rows of ${file}.`,
    period: (name, from, to) => `${name} runs from ${from} to ${to}, so the first and last period may be incomplete.`,
    empty: (count, name) => `${name} has no number in ${count} of the rows, which its totals and averages leave out.`,
    written: 'The main points were worded by AI. Each number in them is one of those calculated here.',
    dropped: (count) => `Main points left out because a number in them was not calculated from the table: ${count}.`,
  },
  zh: {
    ...{ file: '报告', chart: '图表/图', points: '要点', about: '数据说明' },
    ...{ day: '日期', month: '月份', year: '年份', rows: '行数', share: '占比', all: '全部', blank: '（空）' },
    measure: (calculation, name) => ({ total: name, average: `平均${name}`, count: '记录数' })[calculation],
    heading: (measure, group) => `按${group}统计的${measure}`,
    others: (count) => `其余 ${count} 项`,
    extremes: (high, low) => `最高：${high.label}，${high.shown}。最低：${low.label}，${low.shown}。`,
    source: (rows, file) => `根据 ${file} 的 ${rows} 行数据计算。`,
    period: (name, from, to) => `${name}从 ${from} 到 ${to}，首尾两期可能不完整。`,
    empty: (count, name) => `有 ${count} 行的${name}不是数字，未计入合计与平均值。`,
    written: '要点由 AI 撰写，其中每个数字都来自本报告的计算结果。',
    dropped: (count) => `有 ${count} 条要点含有并非由表格算出的数字，已略去。`,
  },
};
