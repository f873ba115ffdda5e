// Reading the page, and drawing on it with lit-html. A template takes text only as text, and shows nothing for null.

export * from "./vendor/lit-html/lit-html.min.js";

export const part = (id) => document.getElementById(id);

/** The value in one of the page's `json_script` elements. */
export const pageData = (id) => JSON.parse(part(id)?.textContent ?? "null");

/** An element to render into. */
export const container = (className = "") => Object.assign(document.createElement("div"), { className });
