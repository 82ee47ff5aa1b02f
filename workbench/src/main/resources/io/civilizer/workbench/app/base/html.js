/** Elements as typed functions: `div({ class: "row" }, "text")`. A child that is a string stays text. */
/** @import { ComponentChildren, JSX, VNode } from "preact" */
import { h } from "preact";

/**
 * @template {keyof JSX.IntrinsicElements} Name
 * @param {Name} name
 * @returns {(attributes: JSX.IntrinsicElements[Name] & { [data: `data-${string}`]: unknown }, ...children: ComponentChildren[]) => VNode}
 */
export function tag(name) {
  return (attributes, ...children) =>
    /** @type {VNode} */ (
      h(/** @type {string} */ (name), /** @type {{}} */ (attributes), ...children)
    );
}

export const a = tag("a");
export const aside = tag("aside");
export const button = tag("button");
export const canvas = tag("canvas");
export const code = tag("code");
export const dd = tag("dd");
export const details = tag("details");
export const dialog = tag("dialog");
export const div = tag("div");
export const dl = tag("dl");
export const dt = tag("dt");
export const footer = tag("footer");
export const form = tag("form");
export const h1 = tag("h1");
export const h2 = tag("h2");
export const h3 = tag("h3");
export const header = tag("header");
export const input = tag("input");
export const kbd = tag("kbd");
export const label = tag("label");
export const li = tag("li");
export const main = tag("main");
export const mark = tag("mark");
export const nav = tag("nav");
export const ol = tag("ol");
export const option = tag("option");
export const p = tag("p");
export const path = tag("path");
export const pre = tag("pre");
export const rect = tag("rect");
export const section = tag("section");
export const select = tag("select");
export const span = tag("span");
export const strong = tag("strong");
export const summary = tag("summary");
export const svg = tag("svg");
export const table = tag("table");
export const tbody = tag("tbody");
export const td = tag("td");
export const textarea = tag("textarea");
export const th = tag("th");
export const thead = tag("thead");
export const tr = tag("tr");
export const ul = tag("ul");

/**
 * The class attribute of the names that are given.
 * @param {...(string | false | null | undefined)} names
 */
export function classes(...names) {
  return names.filter(Boolean).join(" ");
}
