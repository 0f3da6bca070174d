// Leads from screen to screen: overview, consent, sound check, takes, and the breaks between sessions.

import { ask } from "./api.js";
import { SoundCheck } from "./check.js";
import { Takes, underWay } from "./takes.js";
import { action, button, element, make, messageOf, part, show, write } from "./view.js";

/** @import {Overview, Participant} from "./api.js" */

const first = await ask("state").catch((error) => {
  write("notice", messageOf(error));
  throw error;
});
const { setup } = first;
const form = element("consent-form", HTMLFormElement);

/** The participant at the page, or empty. */
let user = "";

const check = new SoundCheck(setup, action(showTakes), (fault) => {
  const lost = sessionStorage.getItem(underWay) ? " The take in progress was not saved." : "";
  if (!part("check").hidden || !part("take").hidden) {
    check.begin({}, true);
    write("notice", `${fault}${lost} Check the sound again.`);
  }
});
const takes = new Takes(setup, check, (session) => void showSessionEnd(session).catch((error) => {
  write("notice", messageOf(error));
}));

/** @param {string} code */
function setUser(code) {
  user = code;
  write("who", code);
  button("leave").hidden = setup.live;
}

/** @param {Overview} [known] */
async function showOverview(known) {
  takes.interrupt();
  check.end();
  const overview = known ?? (await ask("state")).overview, total = setup.sessions * overview.perSession;
  setUser("");
  button("leave").hidden = true;
  const count = (/** @type {number} */ n, /** @type {string} */ noun) => `${n} ${noun}${n === 1 ? "" : "s"}`;
  write("plan", `Each records ${count(setup.sessions, "session")} of ${count(overview.perSession, "take")}.`);
  part("table").hidden = overview.participants.length === 0;
  part("rows").replaceChildren(...overview.participants.map((p) => rowOf(p, total)));
  show("overview", "new");
}

/**
 * @param {Participant} p
 * @param {number} total
 */
function rowOf(p, total) {
  const link = (/** @type {string} */ text, /** @type {() => unknown} */ act) => (
    make("button", { className: "link", ariaLabel: `${text} ${p.code}`, onclick: action(act) }, text)
  );
  const resume = link("Continue", () => showCheck(p.code));
  return make("tr", {},
    make("th", { scope: "row" }, p.code),
    make("td", {}, p.next ? `${p.done} of ${total}` : `All ${total}`),
    make("td", {}, String(p.rejected)),
    make("td", { className: "wide" }, p.last.slice(0, 16).replace("T", " ")),
    make("td", {}, p.next ? resume : "", link("Withdraw", () => showWithdrawal(p.code))));
}

function showConsent() {
  form.reset();
  setUser("");
  show("consent");
}

async function admit() {
  const answers = Object.fromEntries(new FormData(form));
  await showCheck((await ask("participants", { agreed: element("agreed", HTMLInputElement).checked, answers })).user);
}

/** @param {string} code */
async function showCheck(code) {
  const usual = setup.live ? { volume: setup.volume } : (await ask("state")).overview.usual;
  check.begin(usual ?? {}, code !== user);
  setUser(code);
}

async function showTakes() {
  const { overview } = await ask("state");
  if (check.headset?.fault) {
    await showCheck(user);
  } else if (setup.live || overview.participants.find((p) => p.code === user)?.next) {
    takes.begin(user, overview);
  } else {
    await showOverview(overview);
  }
}

/** @param {number} session */
async function showSessionEnd(session) {
  const p = (await ask("state")).overview.participants.find((p) => p.code === user);
  if (p?.next) {
    write("between-title", `Before session ${session + 1} of ${setup.sessions}`);
    write("between-text", setup.between);
    write("between-code", `You can also go on another day. Your code is ${user}.`);
    show("between");
  } else {
    check.end();
    write("done-text", `Your code is ${user}. Keep it: you need it to withdraw from the study. ` +
      "Please hand back to whoever runs the study.");
    show("done", "finish");
  }
}

/** @param {string} code */
function showWithdrawal(code) {
  setUser(code);
  write("withdraw-title", `Withdraw ${code}?`);
  show("withdraw", "keep");
}

async function withdraw() {
  const code = user;
  await showOverview((await ask("withdrawals", { user: code })).overview);
  write("notice", `${code} has withdrawn. All their files are deleted.`);
}

document.title = `${setup.title} – earmark`;
write("title", setup.title);
write("consent-text", setup.consent);
for (const { Name: name, Value: choices } of setup.ask ?? []) {
  const input = choices.length === 1
    ? make("input", { name, type: "number", step: "any", placeholder: "No answer" })
    : make("select", { name }, new Option("No answer", ""), ...choices.map((choice) => new Option(choice, choice)));
  part("questions").append(make("label", {}, make("span", {}, name.replaceAll("_", " ")), input));
}
form.onsubmit = action(admit);
button("new").onclick = showConsent;
button("recheck").onclick = action(() => showCheck(user));
button("next-session").onclick = action(showTakes);
button("delete").onclick = action(withdraw);
for (const id of ["leave", "stop", "finish", "keep"]) {
  button(id).onclick = action(() => showOverview());
}
addEventListener("keydown", (event) => {
  if (event.key === "Escape") {
    takes.interrupt();
    check.interrupt();
  }
});

const lost = sessionStorage.getItem(underWay);
sessionStorage.removeItem(underWay);
await (setup.live ? showCheck("") : showOverview(first.overview));
if (lost) {
  write("notice", "The page was reloaded during a take. Only that take may be lost.");
}
