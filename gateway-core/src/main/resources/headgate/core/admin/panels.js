// Shows /status in text and tables. Strings are only ever appended as text nodes, never parsed as HTML.

const byId = id => document.getElementById(id);

function element(tag, className = "", ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/** Leaves content alone where it has not changed, so that it can be selected and copied. */
function fill(id, ...children) {
  const next = element("div", "", ...children.filter(Boolean));
  const present = byId(id).childNodes;
  if (present.length !== next.childNodes.length || [...present].some((n, i) => !n.isEqualNode(next.childNodes[i]))) {
    byId(id).replaceChildren(...next.childNodes);
  }
}

/** A heading that starts with # marks a column of numbers. */
function table(headings, rows) {
  const cell = (tag, content, column) => element(tag, headings[column].startsWith("#") ? "number" : "", content);
  return element("table", "",
    element("tr", "", ...headings.map((heading, column) => cell("th", heading.replace("#", ""), column))),
    ...rows.map(row => element("tr", "", ...row.map((content, column) => cell("td", content, column)))));
}

function limitNotices(owner, limit) {
  return [
    limit?.at_ceiling && element("p", "notice warn", `${owner} is refusing requests at its max-concurrent of `
      + `${count(limit.limit)}. Raise that if the service can take more.`),
    limit?.fleet?.connected === false && element("p", "notice warn", `${owner} cannot reach the fleet's store, `
      + `and runs on its fallback-concurrent of ${count(limit.fleet.fallback)}.`),
  ];
}

function showNotices({ config, pools, routes }) {
  fill("notices",
    config.error && element("div", "notice bad",
      element("b", "", "The last reload was rejected. The gateway runs on as before."),
      element("pre", "", config.error)),
    ...Object.entries(pools).flatMap(([name, pool]) => limitNotices(`Pool ${name}`, pool.limit)),
    ...Object.entries(routes).flatMap(([name, route]) => limitNotices(`Route ${name}`, route.limit)));
}

function showVerdict(pool, samples) {
  const rates = recentRates(samples);
  const [tone, title, text] = verdict(pool, rates);
  byId("verdict").className = `card ${tone}`;
  fill("verdict-title", title);
  fill("verdict-text", text);
  const figure = (label, value) => element("div", "", element("dt", "", label), element("dd", "", value));
  fill("figures",
    figure("Served", `${count(rates.served)}/s`),
    figure("Refused", `${count(rates.refused)}/s`),
    figure("Latency", millis(rates.latency)),
    figure("In flight", count(pool.limit.in_flight)),
    figure("Limit", pool.limit.limit == null ? "none" : count(pool.limit.limit)));
  const wait = samples.at(-1)?.queue_wait_ms;
  fill("queue-wait", wait > 0 && `Mean wait: ${millis(wait)}.`);
}

function showWhy({ policy, mode, gradient, fleet, would_refuse }) {
  fill("why",
    element("p", "", element("span", "pill", policy), " ", POLICIES[policy] ?? ""),
    gradient && element("p", "", element("b", "", "Last move: "), gradient.reason),
    gradient && element("p", "muted",
      `Phase ${gradient.phase}; latency ${millis(gradient.latency_ms)}, baseline ${millis(gradient.baseline_ms)}.`),
    mode === "observe" && element("p", "", `Observing only: about ${count(would_refuse)} would have been refused.`),
    fleet?.connected && element("p", "", `This gateway leases ${count(fleet.leased)} of the fleet's `
      + `${count(fleet.limit)} permits. Gateways sharing them: ${count(fleet.members)}.`));
}

function showServers({ servers, retries }) {
  const health = server => {
    if (server.ejected) return element("span", "pill warn", "ejected");
    return server.healthy ? element("span", "pill good", "healthy") : element("span", "pill bad", "down");
  };
  fill("servers",
    table(["Server", "Health", "#In flight"], servers.map(s => [s.url, health(s), count(s.in_flight)])),
    retries > 0 && element("p", "muted", `Retries since the start: ${count(retries)}.`));
}

function showConfig({ generation, error, last_reload, changes }) {
  const state = error ? element("span", "pill bad", "last reload rejected") : element("span", "pill good", "in force");
  fill("config",
    element("p", "", `Generation ${generation} `, state),
    element("p", "muted", last_reload
      ? `Last reload: ${new Date(last_reload).toLocaleString([], { hourCycle: "h23" })}.`
      : "Not reloaded since the start. Saving the file reloads it."),
    changes.length > 0 && element("ul", "", ...changes.map(line => element("li", "", element("code", "", line)))));
}

function showRefusals(pool, unrouted) {
  const rows = (refusals, note) => Object.entries(refusals)
    .sort(([, a], [, b]) => b - a)
    .map(([word, times]) => [element("code", "", word), (REASONS[word]?.[1] ?? "") + note, count(times)]);
  const all = [...rows(pool.refusals, ""), ...rows(unrouted.refusals, " It reached no pool.")];
  fill("refusals", all.length ? table(["Reason", "Meaning", "#Requests"], all) : element("p", "muted", "None."));
}

function showRoutes(routes, poolName) {
  const ownLimit = limit => (limit ? `${count(limit.in_flight)} of ${count(limit.limit)}` : "–");
  fill("routes", table(["Route", "Priority", "#Own limit", "#Served", "#Refused"], Object.entries(routes)
    .filter(([, route]) => route.pool === poolName || Object.hasOwn(route.weights ?? {}, poolName))
    .map(([name, route]) =>
      [name, route.priority, ownLimit(route.limit), count(route.served), count(sum(Object.values(route.refusals)))])));
}

function showPanels(status, poolName, samples) {
  const pool = status.pools[poolName];
  fill("engine", `${status.engine} engine, ${count(status.client_connections)} connections`);
  fill("pool", ...Object.keys(status.pools).map(name => new Option(`Pool ${name}`, name)));
  Object.assign(byId("pool"), { value: poolName, hidden: false });
  showNotices(status);
  showVerdict(pool, samples);
  showWhy(pool.limit);
  showServers(pool);
  showConfig(status.config);
  showRefusals(pool, status.unrouted);
  showRoutes(status.routes, poolName);
}
