# The time that a call takes changes.
- name: three-times-slower
  description: Slower, with workers to spare.
  scored: [30, 90]
  stages:
    - {workers: 200, ms: 40, load: 0.2}
    - {at: 30, ms: 120}
- name: half-slower
  description: A little slower, with workers to spare.
  scored: [30, 90]
  stages:
    - {workers: 100, ms: 40, load: 0.4}
    - {at: 30, ms: 60}
- name: slower-overloaded
  description: An overloaded service becomes slower.
  scored: [30, 100]
  stages:
    - {workers: 60, ms: 30, load: 1.5}
    - {at: 30, ms: 75}
- name: faster-overloaded
  description: An overloaded service becomes faster.
  scored: [40, 100]
  stages:
    - {workers: 30, ms: 90, load: 5}
    - {at: 40, ms: 30}
- name: ever-slower
  description: An overloaded service becomes four times slower over 100 s.
  scored: [30, 150]
  stages:
    - {workers: 20, ms: 20, load: 1.5}
    - {at: 30}
    - {at: 130, ms: 80, gradually: true}
- name: cache-lost
  description: For 30 s, slow calls go from one in twenty to one in three.
  scored: [20, 80]
  deadline: 2
  stages:
    - {workers: 24, ms: 8, slowMs: 160, slowShare: 0.05, sigma: 0.4, load: 0.5}
    - {at: 20, slowShare: 0.33}
    - {at: 50, slowShare: 0.05}
