const KEY = "onceflow-theme";
const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

/** The operating system's theme, light or dark, unless the user chose one in this browser. */
export function applyTheme(): void {
  document.documentElement.dataset.theme = localStorage.getItem(KEY) ?? "system";
}

export function switchTheme(): void {
  const system = systemIsDark.matches ? "dark" : "light";
  const other = (localStorage.getItem(KEY) ?? system) === "dark" ? "light" : "dark";
  if (other === system) localStorage.removeItem(KEY);
  else localStorage.setItem(KEY, other);
  applyTheme();
}
