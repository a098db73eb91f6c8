// Polls the gateway each second, and asks for the token where it wants one.

const POLL_MILLIS = 1000;
const TIMEOUT_MILLIS = 4000;
const MAX_SAMPLES = 600;

/** Enough to overlap the last poll. Where they do not, the whole history is fetched again. */
const FRESH_SAMPLES = 5;

class TokenNeeded extends Error {}

const charts = createCharts();
const shown = { status: null, pool: null, samples: [], heardAt: null };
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

async function samplesOf(pool) {
  const history = last => get(`history?${new URLSearchParams({ pool, last })}`);
  const held = pool === shown.pool ? shown.samples : [];
  if (held.length > 0) {
    const fresh = await history(FRESH_SAMPLES);
    const overlap = fresh.findIndex(sample => sample.time_ms === held.at(-1).time_ms);
    if (overlap >= 0) return [...held, ...fresh.slice(overlap + 1)].slice(-MAX_SAMPLES);
  }
  return history(MAX_SAMPLES);
}

async function poll() {
  clearTimeout(timer);
  const thisPoll = ++latestPoll;
  try {
    const status = await get("status");
    const wanted = new URLSearchParams(location.hash.slice(1)).get("pool");
    const pool = Object.keys(status.pools).find(name => name === wanted) ?? Object.keys(status.pools)[0];
    const samples = await samplesOf(pool);
    if (thisPoll !== latestPoll) return;
    Object.assign(shown, { status, pool, samples, heardAt: Date.now() });
  } catch (error) {
    if (thisPoll !== latestPoll) return;
    if (error instanceof TokenNeeded) return askForToken();
    timer = setTimeout(poll, POLL_MILLIS);
    return showAway();
  }
  timer = setTimeout(poll, POLL_MILLIS);
  showLive();
}

function showState(tone, word) {
  byId("state").className = `pill ${tone}`;
  fill("state", word);
  byId("login").hidden = word !== "locked";
  byId("away").hidden = word !== "no answer";
  byId("main").classList.toggle("stale", word === "no answer");
}

function showLive() {
  const { status, pool, samples } = shown;
  if (status.ready) showState("good", "live");
  else showState("warn", status.draining ? "draining" : "starting");
  byId("main").hidden = false;
  showPanels(status, pool, samples);
  showCharts();
}

function showCharts() {
  if (byId("main").hidden) return;
  const seconds = Number(byId("span").value);
  const from = shown.samples.at(-1)?.time_ms - seconds * 1000;
  const samples = shown.samples.filter(sample => sample.time_ms >= from);
  charts.forEach(chart => chart.show(samples, seconds));
}

function showAway() {
  showState("bad", "no answer");
  fill("away", "The gateway is not answering. ",
    shown.heardAt && `What you see is from ${clock(shown.heardAt)}. `, "This page keeps trying.");
}

function askForToken() {
  showState("warn", "locked");
  byId("main").hidden = true;
  byId("wrong-token").hidden = sessionStorage.getItem("token") === null;
  sessionStorage.removeItem("token");
  byId("token").focus();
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
byId("pool").addEventListener("change", () => (location.hash = new URLSearchParams({ pool: byId("pool").value })));
byId("span").addEventListener("change", showCharts);
byId("theme").addEventListener("change", () => useTheme(byId("theme").value));
addEventListener("hashchange", poll);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", showCharts);

useTheme(localStorage.getItem("theme") ?? "auto");
poll();
