import { Store } from "./store.ts";

const THEMES = ["system", "light", "dark"] as const;
export type Theme = (typeof THEMES)[number];

export const theme = new Store<Theme>(
  THEMES.find((name) => name === localStorage.getItem("theme")) ?? "system",
);

export function applyTheme(): void {
  document.documentElement.dataset.theme = theme.value;
}

export function cycleTheme(): void {
  theme.set(THEMES[(THEMES.indexOf(theme.value) + 1) % THEMES.length] ?? "system");
  localStorage.setItem("theme", theme.value);
  applyTheme();
}
