# The number of workers changes.
- name: capacity-half
  description: Half of the workers are away for 40 s.
  scored: [30, 110]
  stages:
    - {workers: 40, ms: 40, load: 0.8}
    - {at: 30, workers: 20}
    - {at: 70, workers: 40}
- name: capacity-tenth
  description: Nine workers in ten are away for 40 s.
  scored: [30, 110]
  stages:
    - {workers: 120, ms: 60, load: 0.7}
    - {at: 30, workers: 12}
    - {at: 70, workers: 120}
- name: capacity-4x
  description: An overloaded service gets four times the workers.
  scored: [30, 90]
  stages:
    - {workers: 40, ms: 40, load: 5}
    - {at: 30, workers: 160}
