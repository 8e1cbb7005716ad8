/** A file that an operation was about. */
export interface FileChange {
  path: string;
  /** False when it already was as asked. */
  changed: boolean;
}

/** What an operation did. */
export interface Change {
  files: FileChange[];
  /** Consequences that the user may not expect, as whole sentences. */
  notes: string[];
}

export function combine(...changes: Change[]): Change {
  const all = changes.flatMap((change) => change.files);
  const paths = [...new Set(all.map((file) => file.path))];
  return {
    files: paths.map((path) => ({ path, changed: all.some((file) => file.path === path && file.changed) })),
    notes: [...new Set(changes.flatMap((change) => change.notes))],
  };
}

export function withNotes(change: Change, notes: string[]): Change {
  return combine(change, { files: [], notes });
}
