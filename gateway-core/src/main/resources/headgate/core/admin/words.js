// Puts figures and states into words.

/** Each reason's colour and meaning. */
const REASONS = {
  "limit-reached": ["orange", "The limit was full, and the policy has no queue."],
  "queue-full": ["yellow", "The limit and its queue were both full."],
  "queue-timeout": ["amber", "It waited as long as it may, and its turn did not come."],
  "displaced": ["pink", "A request with a better claim took its place in the queue."],
  "draining": ["blue", "The gateway was shutting down."],
  "too-many-connections": ["violet", "Clients held clients.max-connections connections."],
  "no-healthy-server": ["pink", "Every server had failed its health check."],
  "threads-exhausted": ["violet", "The platform thread pool and its queue were full."],
  "memory-exhausted": ["amber", "Requests and slow readers held all the memory that the gateway gives them."],
  "connect-failed": ["violet", "The server refused the connection, or could not be found."],
  "bad-response": ["pink", "The server's response was not valid HTTP."],
  "server-closed": ["blue", "The server closed the connection before its response ended."],
  "connect-timeout": ["yellow", "The server did not accept within timeouts.connect."],
  "response-timeout": ["orange", "The server did not answer in time."],
  "bad-request": ["blue", "The request was malformed, or could be read in two ways."],
  "rate-limited": ["amber", "The client had used up the route's rate limit."],
  "forbidden": ["pink", "The client's address was not in the route's allow list."],
  "no-route": ["violet", "No route matched."],
  "client-timeout": ["yellow", "The client sent or read too slowly."],
  "body-too-large": ["pink", "The body was larger than max-body."],
  "head-too-large": ["orange", "The head was larger than clients.max-head."],
};
const SHEDDING = ["limit-reached", "queue-full", "queue-timeout", "displaced"];
const SERVER_FAULTS = [
  "no-healthy-server", "connect-failed", "bad-response", "server-closed", "connect-timeout", "response-timeout",
];

const POLICIES = {
  gradient: "It follows the service's latency: down when requests slow, up when they do not.",
  bulkhead: "It is fixed by max-concurrent. A request beyond it is refused at once, unless a queue is set.",
  semaphore: "It is fixed by max-concurrent. A request beyond it waits its turn, up to queue.timeout.",
  none: "There is no limit: every request goes to the service, however busy it is.",
};

const sum = values => values.reduce((a, b) => a + b, 0);
const clock = time => new Date(time).toLocaleTimeString([], { hourCycle: "h23" });

function count(value) {
  if (value == null) return "–";
  return value.toLocaleString("en", value >= 100000
    ? { notation: "compact", maximumSignificantDigits: 3 }
    : { maximumFractionDigits: value < 10 ? 1 : 0 });
}

function millis(value) {
  if (value == null) return "–";
  if (value >= 1000) return `${count(value / 1000)} s`;
  return `${value < 1 ? +value.toFixed(2) : count(value)} ms`;
}

/** Rates a second over the last three samples, which is steady enough to read. */
function recentRates(samples) {
  const recent = samples.slice(-3);
  const seconds = sum(recent.map(sample => sample.seconds)) || 1;
  const rate = of => sum(recent.map(of)) / seconds;
  const reasons = words => rate(sample => sum(words.map(word => sample.refusals[word] ?? 0)));
  const rates = {
    served: rate(sample => sample.served),
    abandoned: rate(sample => sample.abandoned),
    errors: rate(sample => sample.server_errors),
    refused: rate(sample => sum(Object.values(sample.refusals))),
    shed: reasons(SHEDDING),
    faults: reasons(SERVER_FAULTS),
    latency: recent.findLast(sample => sample.latency_ms != null)?.latency_ms,
  };
  return { ...rates, all: rates.served + rates.abandoned + rates.errors + rates.refused };
}

/** What an operator should know of a pool at a glance, as [tone, title, text]. */
function verdict(pool, rates) {
  const { limit } = pool;
  const share = rate => (rate < rates.all / 100 ? "Under 1%" : `${Math.round(100 * rate / rates.all)}%`);
  if (!pool.servers.some(server => server.healthy)) {
    return ["bad", "No server is healthy", "The gateway has nowhere to send this pool's requests."];
  }
  if (rates.all === 0) {
    return limit.in_flight === 0
      ? ["", "Idle", "No requests in the last few seconds."]
      : ["warn", "Waiting on the service", `${count(limit.in_flight)} in flight, and none has ended lately.`];
  }
  if (rates.faults + rates.errors > rates.all / 10) {
    return ["bad", "The service is failing",
      `${share(rates.faults + rates.errors)} of requests end in a server's error, or in no answer from it.`];
  }
  if (rates.abandoned > rates.all / 5) {
    const unprotected = limit.policy === "none" || limit.mode === "observe";
    return ["bad", "Clients are giving up", `${share(rates.abandoned)} leave before their answer comes.`
      + (unprotected ? " No limit protects the service: try policy: gradient." : "")];
  }
  if (rates.shed > 0) {
    return ["warn", "Shedding load to protect the service",
      `${share(rates.shed)} of requests get a 503, so that the service answers the rest in ${millis(rates.latency)}.`];
  }
  if (rates.refused > rates.all / 100) {
    return ["warn", "Refusing some requests", `${share(rates.refused)} are refused, for the reasons listed below.`];
  }
  return ["good", "Keeping up", `The service answers in ${millis(rates.latency)}, and no request is shed.`];
}
