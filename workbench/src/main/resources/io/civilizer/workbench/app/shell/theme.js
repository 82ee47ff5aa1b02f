/** The page follows the system's light or dark, until the user chooses. */

const CHOICE = "civilizer.theme";

document.documentElement.style.colorScheme = localStorage.getItem(CHOICE) ?? "";

export function toggleTheme() {
  const { style } = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  style.colorScheme = (style.colorScheme || system) === "dark" ? "light" : "dark";
  localStorage.setItem(CHOICE, style.colorScheme);
}
