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
