# The gateway starts in front of a service that is busy and healthy.
- name: start-fast
  description: Calls of 2 ms, 7,000 a second.
  scored: [0, 5]
  stages: [{workers: 20, ms: 2, load: 0.7}]
- name: start-medium
  description: Calls of 300 ms, 140 in flight.
  scored: [0, 10]
  deadline: 3
  stages: [{workers: 200, ms: 300, load: 0.7}]
- name: start-slow
  description: Calls of 2 s, 100 in flight.
  scored: [0, 30]
  deadline: 10
  stages: [{workers: 300, ms: 2000, sigma: 0.3, load: 0.333}]
- name: start-mix
  description: Calls of 10 ms and of 1 s.
  scored: [0, 15]
  deadline: 5
  stages: [{workers: 200, ms: 10, slowMs: 1000, slowShare: 0.3, sigma: 0.3, load: 0.7}]
- name: start-constant
  description: Every call takes exactly 100 ms.
  scored: [0, 10]
  stages: [{workers: 100, ms: 100, sigma: 0, load: 0.7}]
- name: quiet-then-busy
  description: Calls of 1 s go from 3 to 150 in flight.
  scored: [20, 40]
  deadline: 10
  stages:
    - {workers: 300, ms: 1000, load: 0.01}
    - {at: 20, load: 0.5}
