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
