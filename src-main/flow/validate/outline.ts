/** What can be told of a Code node's text without running it. */
export interface Outline {
  fault?: { line: number; cause?: string };
  main?: {
    /** `optional`: it has a default. */
    params: { name: string; optional?: boolean }[];
    /** It takes any further names. */
    open?: boolean;
    /** The keys of the records that it returns as literals. */
    returns: string[];
    /** It may return other keys too. */
    returnsMore: boolean;
  };
}
