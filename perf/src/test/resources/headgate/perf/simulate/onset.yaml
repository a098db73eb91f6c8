- name: replicas-onset
  description: Three gateways that have just started meet three times capacity together.
  scored: [0, 15]
  replicas: 3
  stages:
    - {workers: 16, ms: 50, sigma: 0.25, load: 0.47}
    - {at: 6, load: 3}

- name: replicas-new
  description: The same overload, for long enough that shares settle.
  scored: [0, 50]
  replicas: 3
  stages:
    - {workers: 16, ms: 50, sigma: 0.25, load: 0.47}
    - {at: 6, load: 3}

- name: replicas-settled
  description: Three gateways that know their service well meet three times capacity together.
  scored: [0, 90]
  replicas: 3
  stages:
    - {workers: 16, ms: 50, sigma: 0.25, load: 0.6}
    - {at: 30, load: 3}
