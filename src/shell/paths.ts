import { resolve, sep } from "node:path";

/** Whether `path` is `folder` or lies below it, comparing whole segments. */
export function isWithin(path: string, folder: string): boolean {
  return path === folder || isBelow(path, folder);
}

export function isBelow(path: string, folder: string): boolean {
  return path !== folder && path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}

/** Makes a path from a config file or a tool's input absolute; `~` is home. */
export function absolutePath(path: string, base: string, home: string): string {
  return path === "~" || path.startsWith("~/") ? resolve(home, `.${path.slice(1)}`) : resolve(base, path);
}
