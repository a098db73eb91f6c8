// Judges a pool by its status and samples. The first rule with a bad finding sets the headline, or else the first with
// any.

/** Rates are over this many samples, which is steady enough to read. */
const RECENT = 3;

/** With few requests, the last ones speak for this many samples. */
const REMEMBERED = 60;

/** Slowness counts from this many times the usual, and from this many milliseconds. */
const SLOW_RATIO = 4;
const SLOW_MILLIS = 100;

/** Pools that are well keep the order of the file, whether or not they are idle. */
const RANKS = { bad: 0, warn: 1, good: 2, calm: 2 };

const reasonsIn = (counts, words = Object.keys(counts ?? {})) => sum(words.map(word => counts?.[word] ?? 0));
const ended = sample => sample.served + sample.server_errors + sample.abandoned + reasonsIn(sample.refusals);
const newest = (samples, of) => samples.map(of).findLast(value => value != null);

/** How requests ended, each second. */
function ratesOf(samples) {
  const seconds = sum(samples.map(sample => sample.seconds)) || 1;
  const rate = of => sum(samples.map(of)) / seconds;
  return {
    all: rate(ended),
    served: rate(sample => sample.served),
    answered: rate(sample => sample.served + sample.server_errors),
    abandoned: rate(sample => sample.abandoned),
    failed: rate(sample => sample.server_errors + reasonsIn(sample.refusals, SERVER_FAULTS)),
    refused: rate(sample => reasonsIn(sample.refusals) - reasonsIn(sample.refusals, SERVER_FAULTS)),
    shed: rate(sample => reasonsIn(sample.refusals, SHEDDING) - reasonsIn(sample.route_refusals, SHEDDING)),
    byRoutes: rate(sample => reasonsIn(sample.route_refusals)),
    byGateway: rate(sample => reasonsIn(sample.refusals, GATEWAY_FAULTS)),
    late: rate(sample => reasonsIn(sample.refusals, ["deadline-exceeded"])),
  };
}

/** The latency of the quickest fifth of the samples, or undefined. */
function usualLatency(samples) {
  const known = samples.map(sample => sample.latency_ms).filter(value => value != null).sort((a, b) => a - b);
  return known[Math.floor(known.length / 5)];
}

/** For how long the service has held requests, and has neither answered nor streamed any. */
function silentSeconds(samples) {
  const lively = sample => sample.served + sample.server_errors + sample.streaming > 0
    || sample.in_flight + sample.parked === 0;
  return sum(samples.slice(samples.findLastIndex(lively) + 1).map(sample => sample.seconds));
}

/** All that the rules go by. `now` is of the last seconds, and `last` of the last seconds that had requests. */
function factsOf(status, pool, samples) {
  const recent = samples.slice(-RECENT);
  const busy = samples.slice(-REMEMBERED).filter(ended).slice(-RECENT);
  return {
    status,
    servers: pool.servers,
    limit: pool.limit,
    recent,
    now: ratesOf(recent),
    last: ratesOf(busy),
    latency: newest(busy, sample => sample.latency_ms),
    duration: newest(busy, sample => sample.duration_ms),
    wait: newest(recent, sample => sample.queue_wait_ms),
    usual: usualLatency(samples),
    silent: silentSeconds(samples),
  };
}

const share = (part, all) => (part < all / 100 ? "Under 1%" : `${Math.round(100 * part / all)}%`);
const isTroubled = server => !server.healthy || server.failing;
const isUnprotected = limit => limit.policy === "none" || limit.mode === "observe";
const isFarAbove = (value, usual) => value > SLOW_MILLIS && value > SLOW_RATIO * usual;

function noServer({ servers }) {
  return !servers.some(server => server.healthy)
    && ["bad", "No server is healthy", "The gateway has nowhere to send this pool's requests."];
}

/** Refusals are left out of the share, since under overload they would hide any number of errors. */
function failing({ last }) {
  const tried = last.served + last.failed;
  return last.failed > tried / 10 && ["bad", "The service is failing",
    `${share(last.failed, tried)} of the latest requests sent to it ended in its error, or in no answer.`];
}

function hung({ limit, now, silent, usual }) {
  if (silent < Math.max(RECENT - 0.5, 3 * (usual ?? 0) / 1000)) return false;
  const text = `It holds ${plural(limit.in_flight + limit.parked, "request")}, `
    + `and has answered none for ${count(Math.round(silent))} s.`;
  // Long polls are silent too, and so is one slow request.
  return now.all > 0 || limit.queued > 0 || limit.in_flight > 1
    ? ["bad", "The service is not answering", text]
    : ["warn", "Waiting on the service", text + (limit.parked > 0 ? " They may be long polls or feeds." : "")];
}

function givingUp({ limit, last }) {
  const left = last.abandoned + last.late;
  const admitted = left + last.answered;
  return left > admitted / 5 && ["bad", "Clients are giving up",
    `${share(left, last.all)} leave before their answer is whole.`
    + (isUnprotected(limit) ? " No limit protects the service: try policy: gradient." : "")];
}

function gatewayFull({ now }) {
  return now.byGateway > 0 && [now.byGateway > now.all / 10 ? "bad" : "warn", "The gateway is turning requests away",
    `${share(now.byGateway, now.all)} are refused for the gateway's own reasons, which are listed below.`];
}

function allServersFailing({ servers, now }) {
  return servers.every(isTroubled) && now.served === 0
    && ["bad", "The service is failing", "The latest requests to each of its servers failed."];
}

function gatewayLate({ status }) {
  return status.gateway_is_bottleneck && ["warn", "The gateway is the bottleneck",
    `Its own work runs ${millis(status.own_delay_ms)} late, which is not the service's doing. Give it more CPU.`];
}

function someServersFailing({ servers }) {
  const troubled = servers.filter(isTroubled).length;
  return troubled > 0
    && ["warn", `${troubled} of ${plural(servers.length, "server")} failing`, "The list of servers shows which."];
}

function someFail({ last }) {
  const tried = last.served + last.failed;
  return last.failed > tried / 100 && ["warn", "Some requests fail",
    `${share(last.failed, tried)} of the latest requests sent to the service ended in its error, or in no answer.`];
}

function shedding(facts) {
  const { now } = facts;
  return now.shed > 0 && ["warn", "Shedding load to protect the service",
    `The pool's limit refuses ${share(now.shed, now.all).toLowerCase()} of requests. `
    + (now.served > 0 ? speed(facts) : "None has been answered in the last few seconds.")];
}

function routeRefusing({ now, recent }) {
  const names = [...new Set(recent.flatMap(sample => sample.refusing_routes ?? []))].sort();
  return now.byRoutes > 0 && ["warn",
    names.length > 1 ? "Routes are at their own limits" : "A route is at its own limit",
    `${share(now.byRoutes, now.all)} of requests are refused at ${names.length > 1 ? "routes" : "route"} `
    + `${names.join(", ")}. The pool's limit refuses none.`];
}

function overObservedLimit({ limit, recent }) {
  return limit.mode === "observe" && recent.some(sample => sample.limit != null && sample.in_flight > sample.limit)
    && ["warn", "Over a limit that only observes",
      `${count(limit.in_flight)} in flight, against a limit of ${count(limit.limit)}. Nothing is refused.`];
}

/** A gradient compares like calls with like. Without one, long polls would pass for slowness. */
function slowed({ limit, now, latency, usual }) {
  const [present, normal] = limit.gradient?.baseline_ms != null
    ? [limit.gradient.latency_ms, limit.gradient.baseline_ms]
    : [latency, limit.parked > 0 ? latency : usual];
  return now.answered > 0 && isFarAbove(present, normal)
    && ["warn", "The service has slowed", `It takes ${millis(present)}, where ${millis(normal)} is usual.`];
}

function queueing({ wait, duration }) {
  return wait > SLOW_MILLIS && wait > duration / 2
    && ["warn", "Requests are queueing", `They wait ${millis(wait)} in the gateway for their turn.`];
}

function someLost({ now }) {
  if (now.refused > now.all / 100) {
    return ["warn", "Refusing some requests", `${share(now.refused, now.all)} are refused, for the reasons below.`];
  }
  return now.abandoned > now.all / 20
    && ["warn", "Some clients give up", `${share(now.abandoned, now.all)} leave before their answer is whole.`];
}

function quiet({ limit, now }) {
  if (now.all > 0) return false;
  if (limit.streaming > 0) {
    return ["calm", "Streaming", `${plural(limit.streaming, "answer")} flowing, and none has ended lately.`];
  }
  return limit.in_flight + limit.parked > 0
    ? ["calm", "Waiting on the service", "No request has ended in the last few seconds."]
    : ["calm", "Idle", "No requests in the last few seconds."];
}

function speed({ latency, duration, wait }) {
  if (latency == null) return "";
  return isFarAbove(duration - (wait ?? 0), latency)
    ? `The service begins to answer in ${millis(latency)}, and a whole request takes ${millis(duration)}.`
    : `The service answers in ${millis(latency)}.`;
}

const keepingUp = facts => ["good", "Keeping up", `${speed(facts)} No request is shed.`];

const RULES = [
  noServer, failing, hung, givingUp, allServersFailing, gatewayFull, someServersFailing, someFail,
  shedding, routeRefusing, overObservedLimit, gatewayLate, slowed, queueing, someLost, quiet, keepingUp,
];

/** Each pool as {name, pool, samples, facts, tone, title, text}, the worst first. */
function judgePools(status, histories) {
  const judged = Object.entries(status.pools).map(([name, pool]) => {
    const samples = histories.get(name) ?? [];
    const facts = factsOf(status, pool, samples);
    const verdicts = RULES.map(rule => rule(facts)).filter(Boolean);
    const [tone, title, text] = verdicts.find(([each]) => each === "bad") ?? verdicts[0];
    return { name, pool, samples, facts, tone, title, text };
  });
  return judged.sort((a, b) => RANKS[a.tone] - RANKS[b.tone]);
}
