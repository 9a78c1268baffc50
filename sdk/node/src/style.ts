// The appearance of screenshots and videos: the [recording.style] table of tui-test.toml, in camelCase.

/** Each family is a CSS list of names. */
export interface FontFamilies {
  family?: string;
  bold?: string;
  italic?: string;
  boldItalic?: string;
  /** Font files for PNG and video. */
  files?: string[];
}

export interface WindowStyle {
  titleBar?: boolean;
  trafficLights?: boolean;
  background?: string;
  foreground?: string;
  divider?: string;
}

export interface BorderStyle {
  width?: number;
  color?: string;
  radius?: number;
}

export interface ShadowStyle {
  enabled?: boolean;
  color?: string;
  offset?: number;
  spread?: number;
}

export interface RecordingCursorStyle {
  blink?: boolean;
  /** The duration of one phase, visible or hidden. */
  blinkIntervalMs?: number;
}

export type PaddingSides = Partial<Record<"top" | "right" | "bottom" | "left", number>>;

/** Lengths are in pixels, and colours are #rgb or #rrggbb. A numeric padding applies to all four sides. */
export interface RenderStyle {
  fontSize?: number;
  titleFontSize?: number;
  canvasBackground?: string;
  canvasPadding?: number | PaddingSides;
  contentPadding?: number | PaddingSides;
  font?: FontFamilies;
  window?: WindowStyle;
  border?: BorderStyle;
  shadow?: ShadowStyle;
  cursor?: RecordingCursorStyle;
}
