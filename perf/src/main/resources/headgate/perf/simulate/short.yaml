# A few seconds to react.
- name: short-step
  description: Three seconds after a step to three times capacity.
  scored: [5, 12]
  stages:
    - {workers: 16, ms: 50, sigma: 0.25, load: 0.7}
    - {at: 2, load: 3}
- name: short-recovery
  description: Just after such an overload.
  scored: [12, 16]
  stages:
    - {workers: 16, ms: 50, sigma: 0.25, load: 0.7}
    - {at: 2, load: 3}
    - {at: 12, load: 0.7}
- name: short-cold
  description: Three seconds after a start at three times capacity.
  scored: [3, 11]
  stages: [{workers: 16, ms: 50, sigma: 0.25, load: 3}]
- name: short-shrink
  description: Three seconds after half of the workers left.
  scored: [6, 14]
  stages:
    - {workers: 16, ms: 50, sigma: 0.25, load: 0.9}
    - {at: 3, workers: 8}
- name: short-grow
  description: Three seconds after an overloaded service tripled.
  scored: [6, 14]
  stages:
    - {workers: 16, ms: 50, sigma: 0.25, load: 3}
    - {at: 3, workers: 48}
- name: short-slower
  description: Three seconds after latency and workers tripled.
  scored: [6, 14]
  stages:
    - {workers: 16, ms: 50, sigma: 0.25, load: 0.7}
    - {at: 3, workers: 48, ms: 150}
