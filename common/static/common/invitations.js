// An invitation's secret comes after the # of its link. The server learns it from a cookie: see invitations.py.

const subject = location.pathname.match(/^\/(matches|tournaments|schedules|account|password)\/\w+/)?.[0];

function sendSecret() {
  for (const [name, secret] of new URLSearchParams(location.hash.slice(1))) {
    const cookie = `${name}=${encodeURIComponent(secret)}`;
    const isKept = () => document.cookie.split("; ").includes(cookie);
    if (!subject || !["invite", "code"].includes(name)) continue;
    // A browser would carry the secret through a form's redirect, into the address of a page that people share.
    addEventListener("submit", () => history.replaceState(null, "", location.pathname + location.search));
    if (isKept()) continue;
    for (const path of [subject, `/api/v1${subject.toLowerCase()}`]) {
      document.cookie = `${cookie}; path=${path}; samesite=lax`;
    }
    if (isKept()) location.reload();
  }
}

sendSecret();
addEventListener("hashchange", sendSecret);
