# Latency that is far from uniform.
- name: long-tail-2x
  description: A long tail at twice capacity.
  scored: [30, 150]
  stages:
    - {workers: 40, ms: 40, sigma: 1.2, load: 0.5}
    - {at: 30, load: 2}
- name: mix-2x
  description: Calls of 2 ms and of 200 ms at twice capacity.
  scored: [30, 90]
  stages:
    - {workers: 40, ms: 2, slowMs: 200, slowShare: 0.1, sigma: 0.1, load: 0.5}
    - {at: 30, load: 2}
- name: mix-3x
  description: Calls of 5 ms and of 300 ms at three times capacity.
  scored: [30, 120]
  stages:
    - {workers: 64, ms: 5, slowMs: 300, slowShare: 0.05, sigma: 0.1, load: 0.5}
    - {at: 30, load: 3}
- name: shards-busy
  description: Eight shards with a queue each, at 80% of capacity.
  scored: [30, 120]
  shards: 8
  stages:
    - {workers: 48, ms: 48, load: 0.3}
    - {at: 30, load: 0.8}
- name: shards-2x
  description: The same shards at twice capacity.
  scored: [30, 120]
  shards: 8
  stages:
    - {workers: 48, ms: 48, load: 0.5}
    - {at: 30, load: 2}
