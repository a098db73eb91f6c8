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
  "spill-failed": ["pink", "A buffered body could not be read back from the disk."],
  "memory-exhausted": ["amber", "Requests and slow readers held all the memory that the gateway gives them."],
  "connect-failed": ["violet", "The server refused the connection, or could not be found."],
  "bad-response": ["pink", "The server's response was not valid HTTP."],
  "server-closed": ["blue", "The server closed the connection before its response ended."],
  "connect-timeout": ["yellow", "The server did not accept within timeouts.connect."],
  "response-timeout": ["orange", "The server did not answer in time."],
  "wrong-protocol": ["orange", "The server does not speak HTTP/2, which the pool's protocol asks for."],
  "stream-refused": ["yellow", "The server turned the stream away each time that it was sent."],
  "deadline-exceeded": ["yellow", "The time that the client allowed had run out."],
  "websocket-unsupported": ["blue", "A WebSocket was asked of a pool that speaks HTTP/2."],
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
  "wrong-protocol", "stream-refused",
];
const GATEWAY_FAULTS = ["draining", "too-many-connections", "threads-exhausted", "memory-exhausted", "spill-failed"];

const POLICIES = {
  gradient: "It follows the service's latency: down when requests slow, up when they do not.",
  bulkhead: "It is fixed by max-concurrent. A request beyond it is refused at once, unless a queue is set.",
  semaphore: "It is fixed by max-concurrent. A request beyond it waits its turn, up to queue.timeout.",
  none: "There is no limit: every request goes to the service, however busy it is.",
};

const sum = values => values.reduce((a, b) => a + b, 0);
const plural = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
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
