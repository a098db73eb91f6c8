# The service stops for a while, as in a garbage collection.
- name: pauses
  description: Half a second in every ten.
  scored: [20, 120]
  repeat: {from: 0, every: 10}
  stages:
    - {workers: 40, ms: 40, load: 0.6}
    - {at: 9.5, frozen: true}
- name: hang
  description: Once, for 5 s.
  scored: [55, 110]
  stages:
    - {workers: 40, ms: 40, load: 0.7}
    - {at: 55, frozen: true}
    - {at: 60, frozen: false}
- name: pauses-overloaded
  description: 0.2 s in every 3.3, at twice capacity.
  scored: [20, 100]
  repeat: {from: 20, every: 3.3}
  stages:
    - {workers: 24, ms: 20, load: 0.5}
    - {at: 20, load: 2}
    - {at: 23.1, frozen: true}
