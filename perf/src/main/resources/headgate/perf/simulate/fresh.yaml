# Held out: the gradient is never tuned on these.
- name: autoscaled
  description: Under a load of 2.4 times its first capacity, a service gains ten workers every 15 s.
  scored: [15, 90]
  stages:
    - {workers: 20, ms: 60, sigma: 0.6, load: 0.6}
    - {at: 15, load: 2.4}
    - {at: 30, workers: 30}
    - {at: 45, workers: 40}
    - {at: 60, workers: 50}
    - {at: 75, workers: 60}
- name: noisy-neighbour
  description: For 8 s in every 20, calls take 2.2 times as long, at 75% load.
  scored: [20, 120]
  repeat: {from: 20, every: 20}
  stages:
    - {workers: 30, ms: 45, sigma: 0.45, load: 0.75}
    - {at: 20, ms: 100}
    - {at: 28, ms: 45}
- name: warming-up
  description: A service starts five times slower than it ends, and is overloaded until it is warm.
  scored: [0, 80]
  deadline: 2
  stages:
    - {workers: 24, ms: 200, sigma: 0.4, load: 3.5}
    - {at: 50, ms: 40, gradually: true}
- name: distant-and-retried
  description: A service 30 ms away is at twice capacity, and its clients try three times.
  scored: [15, 60]
  networkMs: 30
  attempts: 3
  retryMs: 200
  stages:
    - {workers: 20, ms: 80, sigma: 0.5, load: 0.6}
    - {at: 15, load: 2}
- name: chats-and-embeddings
  description: Streams of 3 s share 40 slots with quick calls, at twice capacity.
  scored: [30, 120]
  deadline: 2
  kinds:
    - {path: /chat, headFirst: true, pieces: 70, gapMs: 40}
    - {path: /embeddings, cost: 0.4}
  stages:
    - {workers: 40, ms: 250, sigma: 0.4, load: 0.55, mix: [1, 2]}
    - {at: 30, load: 1.9}
- name: replicas-slow-down
  description: Two gateways, and an overloaded service that comes to take three times as long over 40 s.
  scored: [20, 100]
  replicas: 2
  deadline: 2
  stages:
    - {workers: 48, ms: 50, sigma: 0.4, load: 0.6}
    - {at: 10, load: 1.6}
    - {at: 40}
    - {at: 80, ms: 150, gradually: true}
