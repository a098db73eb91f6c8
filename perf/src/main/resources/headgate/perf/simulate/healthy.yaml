# The service can serve every request. ScenarioFiles.java explains the format.
- name: half-load
  description: Half of capacity.
  scored: [20, 120]
  stages: [{workers: 40, ms: 40, load: 0.5}]
- name: busy
  description: 80% of capacity.
  scored: [20, 120]
  stages: [{workers: 40, ms: 40, load: 0.8}]
- name: long-tail
  description: Latencies with a long tail.
  scored: [20, 120]
  stages: [{workers: 40, ms: 40, sigma: 1.2, load: 0.7}]
- name: mix
  description: Nine calls in ten take 2 ms, and the tenth 200 ms.
  scored: [20, 120]
  stages: [{workers: 40, ms: 2, slowMs: 200, slowShare: 0.1, sigma: 0.1, load: 0.7}]
- name: some-503s
  description: One answer in twenty is a 503, whatever the load.
  scored: [20, 120]
  stages: [{workers: 40, ms: 40, errors: 0.05, load: 0.7}]
- name: small-noisy
  description: Six workers with erratic latency.
  scored: [60, 600]
  deadline: 3
  stages: [{workers: 6, ms: 120, sigma: 1, load: 0.75}]
- name: cold-wide
  description: The gateway starts in front of a busy service with 560 calls in flight.
  scored: [0, 60]
  stages: [{workers: 800, ms: 200, load: 0.7}]
- name: short-noisy
  description: A small, noisy service, scored from its first second on.
  scored: [1, 14]
  stages: [{workers: 16, ms: 50, sigma: 0.8, load: 0.7}]
