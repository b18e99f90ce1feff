import { createRequire } from 'node:module';
import { createCanvas, SvgExportFlag } from '@napi-rs/canvas';
import type * as ECharts from 'echarts';
import { type ChartData, type ChartRequest, numberIn } from './chart-data.ts';
import { BOLD_CANVAS_FONTS, CANVAS_FONTS, registerCanvasFonts } from './fonts.ts';
import { COLOURS } from './look.ts';
import { displayWidth } from './table.ts';

// Its one-file build loads in a fraction of the time of its modules.
const echarts = createRequire(import.meta.url)('echarts') as typeof ECharts;
echarts.setPlatformAPI({ createCanvas: () => createCanvas(32, 32) as unknown as HTMLCanvasElement });

const PALETTE = '#5b5bd6 #12a594 #f5a524 #e5484d #0091ff #8e4ec6 #65a30d #e93d82 #ad7f58 #8b8d98'.split(' ');
const WIDTH = 800;
const HEIGHT = 460;
const SHARPNESS = 2;
const TEXT = { color: COLOURS.muted, fontSize: 13 };
const GRID_LINE = { lineStyle: { color: '#e7e7ec' } };
const AXIS_LINE = { lineStyle: { color: COLOURS.line } };

const figures = (isPercent: boolean) =>
  new Intl.NumberFormat('en', {
    style: isPercent ? 'percent' : 'decimal',
    maximumFractionDigits: 2,
    maximumSignificantDigits: 2,
    roundingPriority: 'morePrecision',
  }).format;

function pie({ labels, series: [first] }: ChartData, top: number): ECharts.EChartsOption {
  const label = { ...TEXT, color: COLOURS.text, lineHeight: 18, overflow: 'break' as const };
  const data = labels.map((name, row) => ({ name, value: first?.values[row] ?? 0 }));
  const formatter = ({ name, percent = 0 }: { name: string; percent?: number }) => `${name}  ${percent}%`;
  const itemStyle = { borderColor: 'white', borderWidth: 2, borderRadius: 4 };
  return {
    series: [
      {
        type: 'pie',
        top,
        bottom: 16,
        radius: ['42%', '76%'],
        percentPrecision: 1,
        data,
        itemStyle,
        label: { ...label, formatter },
      },
    ],
  };
}

function onAxes(
  { type }: ChartRequest,
  { labelName, labels, series }: ChartData,
  top: number,
  lies: boolean,
): ECharts.EChartsOption {
  const valueAxis = (name: string | undefined, isPercent: boolean) => ({
    type: 'value' as const,
    name,
    nameLocation: 'middle' as const,
    nameGap: 30,
    nameTextStyle: TEXT,
    scale: type === 'scatter',
    axisLabel: { ...TEXT, formatter: figures(isPercent), hideOverlap: true },
    axisLine: { show: false },
    axisTick: { show: false },
    splitLine: GRID_LINE,
  });
  const values = valueAxis(
    series.length === 1 ? series[0]?.name : undefined,
    series.every(({ isPercent }) => isPercent),
  );
  // Dates lie where they fall, in whatever order they came and however far apart.
  const isTime =
    type === 'line' &&
    labels.length > 1 &&
    labels.every((label) => /^\d{4}-\d\d-\d\d/.test(label) && Date.parse(label));
  const ticks = { axisLine: AXIS_LINE, axisTick: { show: false } };
  const categories = {
    ...ticks,
    type: 'category' as const,
    data: labels,
    inverse: lies,
    axisLabel: {
      ...TEXT,
      ...(type === 'bar' && { interval: 0 }),
      ...(lies && { width: 240, overflow: 'truncate' as const }),
    },
  };
  const formatter = { year: '{yyyy}-{MM}', month: '{yyyy}-{MM}', day: '{MM}-{dd}' };
  const days = { ...ticks, type: 'time' as const, axisLabel: { ...TEXT, formatter, hideOverlap: true } };
  const along = type === 'scatter' ? valueAxis(labelName, false) : isTime ? days : categories;
  const places =
    type === 'scatter'
      ? labels.map(numberIn)
      : isTime
        ? labels.map((label) => new Date(label.length > 10 ? label : `${label}T00:00`).getTime())
        : undefined;
  const isFew = labels.length * series.length <= (lies ? 60 : 16);

  return {
    grid: {
      left: 24,
      right: lies ? 72 : 36,
      top: top + 16,
      bottom: 20,
      outerBoundsMode: 'same',
      outerBoundsContain: 'all',
    },
    xAxis: lies ? values : along,
    yAxis: lies ? along : values,
    series: series.map(({ name, values, isPercent }) => {
      const points = places
        ?.map((place, row) => [place, values[row] ?? null])
        .sort(([one], [other]) => Number(one) - Number(other));
      const common = { name, data: points ?? values, progressive: 0 };
      if (type === 'scatter') return { ...common, type, symbolSize: 9, large: true, itemStyle: { opacity: 0.7 } };
      if (type === 'line')
        return {
          ...common,
          type,
          symbol: 'circle',
          symbolSize: 7,
          showSymbol: labels.length <= 40,
          lineStyle: { width: labels.length > 200 ? 1.2 : 2.5 },
        };
      const formatter = ({ value }: { value: unknown }) => figures(isPercent)(Number(value));
      const label = { ...TEXT, fontSize: 12, show: isFew, position: 'outside', formatter };
      return {
        ...common,
        type: 'bar',
        barMaxWidth: 56,
        barGap: '12%',
        itemStyle: { borderRadius: 3 },
        label,
        labelLayout: { hideOverlap: true },
      };
    }) as ECharts.SeriesOption[],
  };
}

/** In an SVG the letters are shapes, so that it looks the same on a computer without the fonts. */
export async function drawChart(request: ChartRequest, data: ChartData, format: 'png' | 'svg'): Promise<Uint8Array> {
  await registerCanvasFonts();
  const { type, title } = request;
  const { labels, series } = data;
  // Bars lie down where their names would not fit side by side.
  const lies = type === 'bar' && labels.some((label) => displayWidth(label) * 7.5 > (WIDTH - 120) / labels.length);
  const height = lies ? Math.max(300, Math.min(1400, 130 + labels.length * (12 + 16 * series.length))) : HEIGHT;
  const legendRows =
    series.length > 1
      ? Math.ceil(series.reduce((sum, { name }) => sum + displayWidth(name) * 7.5 + 36, 0) / (WIDTH - 100))
      : 0;
  const legendTop = title ? 30 + 24 * Math.ceil((displayWidth(title) * 10.5) / (WIDTH - 48)) : 16;
  const top = legendTop + legendRows * 28;

  const scale = format === 'png' ? SHARPNESS : 1;
  const svg = format === 'svg' ? createCanvas(WIDTH, height, SvgExportFlag.ConvertTextToPaths) : undefined;
  const png = createCanvas(WIDTH * scale, height * scale);
  const chart = echarts.init((svg ?? png) as unknown as HTMLElement, null, {
    width: WIDTH,
    height,
    devicePixelRatio: scale,
  });
  try {
    const textStyle = {
      color: COLOURS.text,
      fontSize: 18,
      fontFamily: BOLD_CANVAS_FONTS,
      fontWeight: 'normal',
      lineHeight: 24,
      width: WIDTH - 48,
      overflow: 'break',
    } as const;
    chart.setOption({
      animation: false,
      backgroundColor: 'white',
      color: PALETTE,
      textStyle: { fontFamily: CANVAS_FONTS },
      title: { text: title, left: 24, top: 18, padding: 0, textStyle },
      legend: {
        show: legendRows > 0,
        left: 24,
        top: legendTop,
        padding: 0,
        icon: 'circle',
        itemWidth: 10,
        itemGap: 16,
        textStyle: TEXT,
      },
      ...(type === 'pie' ? pie(data, top) : onAxes(request, data, top, lies)),
    });
    return svg ? svg.getContent() : await png.encode('png');
  } finally {
    chart.dispose();
  }
}
