/** The look that documents and charts share. Sizes are in points. */
export const COLOURS = { text: '#1c1c22', muted: '#61616d', accent: '#4d4dc2', line: '#cfcfd8', shade: '#f3f3f8' };
export const BODY_SIZE = 10.5;
export const HEADING_SIZES = [22, 15, 12.5, 11, 10.5, 10.5];
export const MARGIN = 64;
export const A4 = { width: 595.3, height: 841.9 };

export function pageOf(isWide: boolean): Room {
  const [width, height] = isWide ? [A4.height, A4.width] : [A4.width, A4.height];
  return { width: width - 2 * MARGIN, height: height - 2 * MARGIN };
}

export interface Room {
  width: number;
  height: number;
}

export interface Picture extends Room {
  type: 'png' | 'jpg';
  data: Buffer;
}

/** No larger than on a screen, and short enough to share its page. */
export function fitted({ width, height }: Room, room: Room): Room {
  const scale = Math.min(0.75, room.width / width, (room.height * 0.8) / height);
  return { width: width * scale, height: height * scale };
}
