# Held out: the gradient is never tuned on these.
- name: rolling-restart
  description: A third of the workers are away for 6 s in every 15, at 85% load.
  scored: [15, 90]
  repeat: {from: 15, every: 15}
  stages:
    - {workers: 36, ms: 70, sigma: 0.6, load: 0.85}
    - {at: 15, workers: 24}
    - {at: 21, workers: 36}
- name: cache-lost
  description: For 30 s, slow calls go from one in twenty to one in three.
  scored: [20, 80]
  deadline: 2
  stages:
    - {workers: 24, ms: 8, slowMs: 160, slowShare: 0.05, sigma: 0.4, load: 0.5}
    - {at: 20, slowShare: 0.33}
    - {at: 50, slowShare: 0.05}
- name: flash-crowd
  description: Ten times capacity for 15 s, with calls of 300 ms.
  scored: [40, 100]
  deadline: 3
  stages:
    - {workers: 60, ms: 300, sigma: 0.4, load: 0.3}
    - {at: 40, load: 10}
    - {at: 55, load: 0.6}
- name: failing-and-full
  description: A quarter of all calls fail fast while the rest overload a service that thrashes.
  scored: [15, 60]
  thrash: 0.25
  errorsAre: FAILED
  stages:
    - {workers: 28, ms: 35, load: 0.6}
    - {at: 15, load: 3, errors: 0.25}
- name: replicas-lose-capacity
  description: Three gateways, and a service that loses 60% of its workers.
  scored: [20, 80]
  replicas: 3
  stages:
    - {workers: 75, ms: 90, sigma: 0.7, load: 0.75}
    - {at: 30, workers: 30}
- name: short-backlog
  description: Steady calls of 25 ms, and a 503 for any beyond a backlog of six.
  scored: [10, 40]
  backlog: 6
  refusalCostMs: 5
  stages:
    - {workers: 10, ms: 25, sigma: 0.1, load: 0.6}
    - {at: 10, load: 4}
