# The service answers with errors.
- name: 503-when-full
  description: No queue; a call that finds no worker gets a 503, which costs 2 ms of work.
  scored: [30, 90]
  backlog: 0
  refusalCostMs: 2
  stages:
    - {workers: 40, ms: 40, load: 0.5}
    - {at: 30, load: 3}
- name: errors-begin
  description: Three answers in ten become 503s, whatever the load.
  scored: [30, 90]
  stages:
    - {workers: 40, ms: 40, load: 0.7}
    - {at: 30, errors: 0.3}
- name: outage
  description: Nothing but 503s for 10 s.
  scored: [30, 90]
  stages:
    - {workers: 40, ms: 40, load: 0.7}
    - {at: 30, errors: 1}
    - {at: 40, errors: 0}
- name: fast-failures
  description: Half of all calls begin to fail within a millisecond, whatever the load.
  scored: [20, 50]
  errorsAre: FAILED
  stages:
    - {workers: 40, ms: 40, load: 0.7}
    - {at: 20, errors: 0.5}
- name: failing-and-full
  description: A quarter of all calls fail fast while the rest overload a service that thrashes.
  scored: [15, 60]
  thrash: 0.25
  errorsAre: FAILED
  stages:
    - {workers: 28, ms: 35, load: 0.6}
    - {at: 15, load: 3, errors: 0.25}
- name: short-backlog
  description: Steady calls of 25 ms, and a 503 for any beyond a backlog of six.
  scored: [10, 40]
  backlog: 6
  refusalCostMs: 5
  stages:
    - {workers: 10, ms: 25, sigma: 0.1, load: 0.6}
    - {at: 10, load: 4}
