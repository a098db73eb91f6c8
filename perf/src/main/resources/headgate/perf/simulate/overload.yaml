# More is asked than the service can do.
- name: step-2x
  description: Load steps to twice capacity.
  scored: [30, 90]
  stages:
    - {workers: 40, ms: 40, load: 0.5}
    - {at: 30, load: 2}
- name: step-5x
  description: Load steps to five times capacity.
  scored: [30, 90]
  stages:
    - {workers: 40, ms: 40, load: 0.5}
    - {at: 30, load: 5}
- name: just-over
  description: Load steps to 105% of capacity.
  scored: [30, 120]
  stages:
    - {workers: 40, ms: 40, load: 0.5}
    - {at: 30, load: 1.05}
- name: twenty-minutes
  description: A long overload, in which a baseline could drift.
  scored: [30, 1230]
  stages:
    - {workers: 40, ms: 40, load: 0.5}
    - {at: 30, load: 2}
- name: cold-3x
  description: Three times capacity from the first request.
  scored: [0, 60]
  stages: [{workers: 40, ms: 40, load: 3}]
- name: bursts
  description: Two seconds in every five at three times capacity.
  scored: [20, 120]
  repeat: {from: 20, every: 5}
  stages:
    - {workers: 40, ms: 40, load: 0.2}
    - {at: 20, load: 3}
    - {at: 22, load: 0.2}
- name: swell
  description: Load swells from 30% to twice capacity and ebbs again.
  scored: [20, 260]
  stages:
    - {workers: 100, ms: 80, load: 0.3}
    - {at: 130, load: 2, gradually: true}
    - {at: 260, load: 0.3, gradually: true}
- name: flash-crowd
  description: Ten times capacity for 15 s, with calls of 300 ms.
  scored: [40, 100]
  deadline: 3
  stages:
    - {workers: 60, ms: 300, sigma: 0.4, load: 0.3}
    - {at: 40, load: 10}
    - {at: 55, load: 0.6}
