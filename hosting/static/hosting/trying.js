// Opens the replay once the match is over. It takes this page's place in the history, so Back returns to the editor.

import { Stream } from "../games/api.js";

// By then, this page's own address leads to the replay.
const leave = () => location.replace(location.pathname);
const { match } = document.getElementById("trying").dataset;
new Stream(match, 0, { onMatch: ({ ended_at }) => ended_at && leave(), onRefused: leave });
