- name: replicas-onset
  description: Three gateways that have just started meet three times capacity together.
  scored: [0, 15]
  replicas: 3
  stages:
    - {workers: 16, ms: 50, sigma: 0.25, load: 0.47}
    - {at: 6, load: 3}

- name: replicas-settled
  description: The same overload, for long enough that shares settle.
  scored: [0, 50]
  replicas: 3
  stages:
    - {workers: 16, ms: 50, sigma: 0.25, load: 0.47}
    - {at: 6, load: 3}

- name: grows-and-slows
  description: A service that was overloaded from the start triples, and takes 8% longer a call.
  scored: [6, 14]
  stages:
    - {workers: 16, ms: 50, sigma: 0.25, load: 3}
    - {at: 3, workers: 52, ms: 54}
