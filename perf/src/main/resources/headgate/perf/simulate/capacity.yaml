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
- name: rolling-restart
  description: A third of the workers are away for 6 s in every 15, at 85% load.
  scored: [15, 90]
  repeat: {from: 15, every: 15}
  stages:
    - {workers: 36, ms: 70, sigma: 0.6, load: 0.85}
    - {at: 15, workers: 24}
    - {at: 21, workers: 36}
