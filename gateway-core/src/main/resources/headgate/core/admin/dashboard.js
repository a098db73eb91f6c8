// Polls the gateway each second, and asks for the token where it wants one.

const POLL_MILLIS = 1000;
const TIMEOUT_MILLIS = 4000;

/** The bounds of the gateway's own history. */
const MAX_SAMPLES_A_POOL = 600;
const MAX_SAMPLES = 20000;

/** Enough to overlap the last poll. Where they do not, the whole history is fetched again. */
const FRESH_SAMPLES = 5;

class TokenNeeded extends Error {}

const charts = createCharts();
const NOTHING = { status: null, histories: new Map(), judged: [], heardAt: null };

/** The last poll's answers. Every pool's samples are here, so that a change of pool waits for nothing. */
let heard = NOTHING;
let chosen;
let timer;
let latestPoll = 0;

async function get(path) {
  const token = sessionStorage.getItem("token");
  const headers = token ? { Authorization: `Bearer ${token}` } : {};
  const response = await fetch(path, { headers, signal: AbortSignal.timeout(TIMEOUT_MILLIS) });
  if (response.status === 401) throw new TokenNeeded();
  if (!response.ok) throw new Error(`status ${response.status}`);
  return response.json();
}

async function histories() {
  const fetchLast = async last => new Map(Object.entries(await get(`history?last=${last}`)));
  const fresh = await fetchLast(FRESH_SAMPLES);
  const kept = Math.min(MAX_SAMPLES_A_POOL, Math.ceil(MAX_SAMPLES / fresh.size));
  for (const [name, samples] of fresh) {
    if (samples.length < FRESH_SAMPLES) continue;
    const held = heard.histories.get(name) ?? [];
    const overlap = samples.findIndex(sample => sample.time_ms === held.at(-1)?.time_ms);
    if (overlap < 0) return fetchLast(MAX_SAMPLES_A_POOL);
    fresh.set(name, [...held, ...samples.slice(overlap + 1)].slice(-kept));
  }
  return fresh;
}

async function poll() {
  clearTimeout(timer);
  const thisPoll = ++latestPoll;
  const answer = await Promise.all([get("status"), histories()]).catch(error => error);
  if (thisPoll !== latestPoll) return;
  timer = setTimeout(poll, POLL_MILLIS);
  if (answer instanceof TokenNeeded) return askForToken();
  if (answer instanceof Error) return showAway();
  const [status, samples] = answer;
  heard = { status, histories: samples, judged: judgePools(status, samples), heardAt: Date.now() };
  if (status.ready) showState("good", "live");
  else showState("warn", status.draining ? "draining" : "starting");
  byId("main").hidden = false;
  showPool();
}

function showState(tone, word) {
  byId("state").className = `pill ${tone}`;
  fill("state", word);
  byId("login").hidden = word !== "locked";
  byId("away").hidden = word !== "no answer";
  byId("main").classList.toggle("stale", word === "no answer");
}

/** Shows the pool that the address names, or else the one shown so far, or else the worst. */
function showPool() {
  if (!heard.status) return;
  const named = name => heard.judged.find(each => each.name === name);
  chosen = named(new URLSearchParams(location.hash.slice(1)).get("pool")) ?? named(chosen?.name) ?? heard.judged[0];
  showPanels(heard.status, heard.judged, chosen);
  showCharts();
  const [worst] = heard.judged;
  showInTitle(RANKS[worst.tone] < RANKS.good && worst.title);
  if (!byId("away").hidden) showAway();
}

function showInTitle(trouble) {
  document.title = trouble ? `${trouble} – Headgate` : "Headgate";
}

function showCharts() {
  if (!chosen) return;
  const seconds = Number(byId("span").value);
  const from = chosen.samples.at(-1)?.time_ms - seconds * 1000;
  const samples = chosen.samples.filter(sample => sample.time_ms >= from);
  charts.forEach(chart => chart.show(samples, seconds));
}

function showAway() {
  showState("bad", "no answer");
  showInTitle("No answer");
  showHeadline({ tone: "bad", title: "Unknown", text: "There is no news of this pool." });
  fill("away", "The gateway is not answering. ",
    heard.heardAt && `What you see is from ${clock(heard.heardAt)}. `, "This page keeps trying.");
}

function askForToken() {
  const asking = !byId("login").hidden;
  const refused = sessionStorage.getItem("token") !== null;
  sessionStorage.removeItem("token");
  showState("warn", "locked");
  showInTitle("Locked");
  byId("main").hidden = true;
  heard = NOTHING;
  chosen = undefined;
  clearPanels();
  charts.forEach(chart => chart.show([], 1));
  if (refused || !asking) byId("wrong-token").hidden = !refused;
  if (!asking) byId("token").focus();
}

function useTheme(theme) {
  document.documentElement.dataset.theme = byId("theme").value = theme;
  localStorage.setItem("theme", theme);
  showCharts();
}

byId("login").addEventListener("submit", event => {
  event.preventDefault();
  sessionStorage.setItem("token", byId("token").value.trim());
  byId("token").value = "";
  poll();
});
byId("span").addEventListener("change", showCharts);
byId("theme").addEventListener("change", () => useTheme(byId("theme").value));
addEventListener("hashchange", showPool);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", showCharts);

useTheme(localStorage.getItem("theme") ?? "auto");
poll();
