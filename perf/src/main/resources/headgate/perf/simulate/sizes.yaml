# Overload of very small, large, fast and slow services.
- name: tiny
  description: Four workers.
  scored: [60, 360]
  stages:
    - {workers: 4, ms: 100, load: 0.5}
    - {at: 60, load: 2}
- name: wide
  description: 500 workers.
  scored: [30, 120]
  stages:
    - {workers: 500, ms: 250, load: 0.5}
    - {at: 30, load: 2}
- name: sub-millisecond
  description: Calls of 0.4 ms.
  scored: [5, 20]
  stages:
    - {workers: 8, ms: 0.4, load: 0.5}
    - {at: 5, load: 2}
- name: slow
  description: Calls of 2 s.
  scored: [200, 1100]
  deadline: 10
  stages:
    - {workers: 50, ms: 2000, load: 0.5}
    - {at: 200, load: 2}
- name: one-worker
  description: One worker, overloaded from the first request.
  scored: [0, 300]
  stages: [{workers: 1, ms: 50, load: 3}]
