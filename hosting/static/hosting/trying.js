// Opens the replay once the match is over. It takes this page's place in the history, so Back returns to the editor.

const { match, replay } = document.getElementById("trying").dataset;

let seq = 0;
for (;;) {
  try {
    const response = await fetch(`/api/v1/matches/${match}?after=${seq}&wait=20`);
    if (!response.ok) throw new Error(response.statusText);
    const now = await response.json();
    seq = now.seq;
    if (now.ended_at) break;
  } catch {
    await new Promise((resolve) => setTimeout(resolve, 2000));
  }
}
location.replace(`${replay}?move=${seq - 1}`); // the end, where the log has every note
