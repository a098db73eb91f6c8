# Services that do less in all when given more than they have workers for.
- name: thrash
  description: Load steps to twice capacity.
  scored: [30, 90]
  thrash: 0.5
  stages:
    - {workers: 40, ms: 40, load: 0.5}
    - {at: 30, load: 2}
- name: thrash-cold
  description: Steep thrashing, at four times capacity from the first request.
  scored: [0, 60]
  thrash: 2
  stages: [{workers: 16, ms: 15, load: 4}]
