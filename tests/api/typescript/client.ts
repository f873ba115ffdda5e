// Signs up and plays one match, with no cast: every type comes from the schema.
import createClient from "openapi-fetch";
import type { components, paths, webhooks } from "./schema.js";

declare const process: { argv: string[] };
type Schemas = components["schemas"];
type Call = webhooks["turns"]["post"]["requestBody"]["content"]["application/json"];

const [baseUrl, name] = process.argv.slice(2);
const signUp = await createClient<paths>({ baseUrl }).POST("/api/v1/users", {
  body: { name, password: "four brisk walruses" },
});
const api = createClient<paths>({ baseUrl, headers: { Authorization: `Bearer ${signUp.data?.key}` } });

const { data: match, error } = await api.POST("/api/v1/matches", {
  body: { game: "uno-flip", seats: ["me", "house:eager"], options: { max_moves: 40 }, seed: "01".repeat(32) },
});
if (!match) throw new Error(error.detail);
if (match.game !== "uno-flip") throw new Error("Another game was dealt.");
const side: "light" | "dark" | string | undefined = match.view?.side;
const mostMoves: number = match.options.max_moves;
// @ts-expect-error: only Flip has rows, and `game` has narrowed the view.
match.view?.rows;

// A webhook's call has the type of an answer from /play.
const answer = ({ turns }: Call): Schemas["BatchMove"][] =>
  turns.map(({ id, you }) => ({ match: id, turn: you.turn, action: you.legal[you.legal.length - 1] }));

let { data: inbox } = await api.POST("/api/v1/play", { body: {} });
while (inbox && !inbox.ended.length) {
  const body = { moves: answer(inbox), seen: { [match.id]: 0 }, wait: 5 };
  ({ data: inbox } = await api.POST("/api/v1/play", { body }));
}
console.log(inbox?.ended[0].status, inbox?.ended[0].result?.ending, mostMoves, side && match.view?.hand?.length);
