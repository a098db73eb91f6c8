// Shows /status in text and tables.

function limitNotices(owner, limit) {
  return [
    limit?.at_ceiling && element("p", "notice warn", `${owner} is refusing requests at its max-concurrent of `
      + `${count(limit.limit)}. Raise that if the service can take more.`),
    limit?.fleet?.connected === false && element("p", "notice warn", `${owner} cannot reach the fleet's store, `
      + `and runs on its fallback-concurrent of ${count(limit.fleet.fallback)}.`),
  ];
}

function showNotices({ config, pools, routes, draining, gateway_is_bottleneck, own_delay_ms }) {
  fill("notices",
    draining && element("p", "notice warn", "The gateway is shutting down, and takes no new requests."),
    gateway_is_bottleneck && element("p", "notice warn",
      `The gateway itself runs ${millis(own_delay_ms)} late, which adds to every request. Give it more CPU.`),
    config.error && element("div", "notice bad",
      element("b", "", "The last reload was rejected. The gateway runs on as before."),
      element("pre", "", config.error)),
    ...Object.entries(pools).flatMap(([name, pool]) => limitNotices(`Pool ${name}`, pool.limit)),
    ...Object.entries(routes).flatMap(([name, route]) => limitNotices(`Route ${name}`, route.limit)));
}

const perSecond = rate => `${count(rate)}/s`;
const ofLimit = limit => count(limit.in_flight) + (limit.limit == null ? "" : ` of ${count(limit.limit)}`);

function showOverview(judged, chosen) {
  const link = name => Object.assign(element("a", "", name), {
    href: `#${new URLSearchParams({ pool: name })}`,
    ariaCurrent: String(name === chosen.name),
  });
  byId("overview").hidden = judged.length < 2;
  fill("pools", table(["Pool", "State", "#Served", "#Refused", "#Failed", "#Latency", "#In flight"],
    judged.map(({ name, tone, title, pool, facts: { now, latency } }) => [
      link(name), pill(tone, title), perSecond(now.served), perSecond(now.refused), perSecond(now.failed),
      millis(latency), ofLimit(pool.limit),
    ])));
}

function showHeadline({ tone, title, text }) {
  byId("verdict").className = `card ${tone}`;
  fill("verdict-title", title);
  fill("verdict-text", text);
}

function showFigures({ now, latency, wait, limit }) {
  const figure = (label, value) => element("div", "", element("dt", "", label), element("dd", "", value));
  fill("figures",
    figure("Served", perSecond(now.served)),
    figure("Refused", perSecond(now.refused)),
    figure("Failed", perSecond(now.failed)),
    figure("Gave up", perSecond(now.abandoned)),
    figure("Latency", millis(latency)),
    figure("Limit", limit.limit == null ? "none" : count(limit.limit)),
    figure("In flight", count(limit.in_flight)),
    figure("Streaming", count(limit.streaming)),
    figure("Parked", count(limit.parked)),
    figure("Queued", count(limit.queued)));
  fill("queue-wait", wait > 0 && `Mean wait: ${millis(wait)}.`);
}

function showWhy({ policy, mode, gradient, fleet, would_refuse, most_refused }) {
  fill("why",
    element("p", "", pill("calm", policy), " ", POLICIES[policy] ?? ""),
    gradient && element("p", "", element("b", "", "Last move: "), gradient.reason),
    gradient && element("p", "muted",
      `Phase ${gradient.phase}; latency ${millis(gradient.latency_ms)}, baseline ${millis(gradient.baseline_ms)}.`),
    mode === "observe" && element("p", "", `Observing only: about ${count(would_refuse)} would have been refused.`),
    most_refused.length > 0 && element("p", "", element("b", "", "Most refused: "),
      most_refused.map(({ key, refused }) => `${key || "(no key)"} (${count(refused)})`).join(", ")),
    fleet?.connected && element("p", "", `This gateway leases ${count(fleet.leased)} of the fleet's `
      + `${count(fleet.limit)} permits. Gateways sharing them: ${count(fleet.members)}.`));
}

function showServers({ servers, retries, health_checked }) {
  const health = server => {
    if (server.ejected) return pill("bad", "failing, ejected");
    if (!server.healthy) return pill("bad", "down");
    if (server.failing) return pill("bad", "failing");
    return health_checked ? pill("good", "healthy") : pill("calm", "not checked");
  };
  const worstFirst = servers.toSorted((a, b) => isTroubled(b) - isTroubled(a));
  fill("servers",
    table(["Server", "Health", "#In flight"], worstFirst.map(s => [s.url, health(s), count(s.in_flight)])),
    !health_checked && element("p", "muted", "With no health check, only a request shows that a server is failing."),
    retries > 0 && element("p", "muted", `Retries: ${count(retries)}.`));
}

function showConfig({ generation, error, last_reload, changes }) {
  const time = new Date(last_reload).toLocaleString([], { hourCycle: "h23" });
  if (error) {
    return fill("config", element("p", "", `The reload of ${time} `, pill("bad", "rejected")),
      element("p", "muted", `Nothing of it was applied. Generation ${generation} stays in force.`));
  }
  fill("config",
    element("p", "", `Generation ${generation} `, pill("good", "in force")),
    element("p", "muted",
      last_reload ? `Last reload: ${time}.` : "Not reloaded since the start. Saving the file reloads it."),
    changes.length > 0 && element("ul", "", ...changes.map(line => element("li", "", element("code", "", line)))));
}

function showRefusals(pool, unrouted) {
  const ofPool = Object.entries(pool.refusals)
    .map(([word, times]) => [word, times - (pool.route_refusals?.[word] ?? 0)]);
  const rows = (refusals, note) => refusals
    .filter(([, times]) => times > 0)
    .sort(([, a], [, b]) => b - a)
    .map(([word, times]) => [element("code", "", word), note + REASONS[word][1], count(times)]);
  const all = [
    ...rows(ofPool, ""),
    ...rows(Object.entries(pool.route_refusals ?? {}), "At a route's own limit. "),
    ...rows(Object.entries(unrouted.refusals), "It reached no pool. "),
  ];
  fill("refusals", all.length ? table(["Reason", "Meaning", "#Requests"], all) : element("p", "muted", "None."));
}

function showRoutes(routes, poolName) {
  const rows = Object.entries(routes)
    .filter(([, route]) => route.pool === poolName || Object.hasOwn(route.weights ?? {}, poolName))
    .map(([name, route]) => [
      name, route.priority, route.limit ? ofLimit(route.limit) : "–",
      count(route.served), count(reasonsIn(route.refusals)), count(reasonsIn(route.route_refusals)),
    ]);
  fill("routes", table(["Route", "Priority", "#Own limit", "#Served", "#Refused", "#At own limit"], rows));
}

function showPanels(status, judged, chosen) {
  fill("engine", `${status.engine} engine, ${plural(status.client_connections, "connection")}, `
    + `own delay ${millis(status.own_delay_ms)}`);
  showNotices(status);
  showOverview(judged, chosen);
  fill("verdict-pool", `Pool ${chosen.name}`);
  showHeadline(chosen);
  showFigures(chosen.facts);
  showWhy(chosen.pool.limit);
  showServers(chosen.pool);
  showConfig(status.config);
  showRefusals(chosen.pool, status.unrouted);
  showRoutes(status.routes, chosen.name);
}

function clearPanels() {
  document.querySelectorAll("[data-filled]").forEach(panel => panel.replaceChildren());
}
