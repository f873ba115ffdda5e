// In a replay, the fuel that a hosted bot's move used.

import { el } from "../common/dom.js";

const seats = JSON.parse(document.getElementById("fuel")?.textContent ?? "[]");

const millions = (fuel) => (fuel / 1e6).toLocaleString("en", { maximumFractionDigits: fuel < 1e8 ? 1 : 0 });

export function fuelOf(entry) {
  const { allowance, thousands } = seats[entry.seat] ?? {};
  const used = 1000 * thousands?.[entry.turn];
  if (Number.isNaN(used)) return null;
  return el(
    "span",
    { class: "fuel" },
    el("meter", { value: used, max: allowance, "aria-hidden": "true" }),
    `${millions(used)} of ${millions(allowance)} million fuel${used > allowance ? ", drawing on its bank" : ""}`,
  );
}
