# Several gateways share one service. The last of them joins when scoring starts.
- name: replicas-4
  description: Four gateways at twice capacity.
  scored: [60, 240]
  replicas: 4
  stages:
    - {workers: 40, ms: 40, load: 0.5}
    - {at: 20, load: 2}
- name: replicas-12
  description: Twelve gateways at twice capacity.
  scored: [60, 240]
  replicas: 12
  stages:
    - {workers: 120, ms: 60, load: 0.5}
    - {at: 20, load: 2}
- name: replicas-long
  description: Four gateways for ten minutes.
  scored: [60, 660]
  replicas: 4
  stages:
    - {workers: 40, ms: 40, load: 0.5}
    - {at: 20, load: 2}
- name: replicas-lose-capacity
  description: Three gateways, and a service that loses 60% of its workers.
  scored: [20, 80]
  replicas: 3
  stages:
    - {workers: 75, ms: 90, sigma: 0.7, load: 0.75}
    - {at: 30, workers: 30}
