# A service slows down while it is overloaded.
- name: five-times-slower
  description: An overloaded service suddenly takes five times as long.
  scored: [20, 70]
  deadline: 2
  stages:
    - {workers: 24, ms: 30, sigma: 0.3, load: 0.6}
    - {at: 5, load: 2}
    - {at: 20, ms: 150}
- name: small-and-slower
  description: Twelve overloaded workers take three times as long, three seconds into the overload.
  scored: [11, 30]
  deadline: 2
  stages:
    - {workers: 12, ms: 50, sigma: 0.25, load: 0.6}
    - {at: 5, load: 3}
    - {at: 8, ms: 150}
- name: quickly-slower
  description: An overloaded service becomes four times slower over 20 s.
  scored: [15, 50]
  deadline: 2
  stages:
    - {workers: 16, ms: 50, sigma: 0.25, load: 0.6}
    - {at: 5, load: 2.5}
    - {at: 15}
    - {at: 35, ms: 200, gradually: true}
- name: slower-and-back
  description: An overloaded service takes four times as long for 20 s.
  scored: [15, 60]
  deadline: 2
  stages:
    - {workers: 32, ms: 40, load: 2}
    - {at: 15, ms: 160}
    - {at: 35, ms: 40}
