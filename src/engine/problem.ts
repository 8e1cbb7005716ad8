/** Something that weakens the protection, which the user must hear about. */
export interface Problem {
  /** A whole sentence that names the cause. The same cause always gives the same text. */
  message: string;
  /** The file to fix, when there is one. */
  file?: string;
}
