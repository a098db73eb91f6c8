# Streams, idle calls, mixed costs, few answers, retries and uneven servers.
- name: late-work
  description: The head comes at once and the work after it, at three times capacity.
  scored: [12, 40]
  kinds: [{path: "/reports/{number}", headFirst: true}]
  stages:
    - {workers: 12, ms: 100, sigma: 0.25, load: 0.67}
    - {at: 6, load: 3}
- name: token-streams
  description: A model with 48 slots streams for 4 s a call, at 2.5 times capacity.
  scored: [17, 60]
  kinds: [{path: /chat, headFirst: true, pieces: 38, gapMs: 100}]
  stages:
    - {workers: 48, ms: 200, sigma: 0.3, load: 0.67}
    - {at: 9, load: 2.5}
- name: tokens-and-pings
  description: A model with 16 slots is overloaded, while health checks are answered at once beside it.
  scored: [30, 90]
  deadline: 2
  kinds:
    - {path: /chat, pieces: 60, gapMs: 50}
    - {path: /health, cost: 0, idleMs: 1}
  stages:
    - {workers: 16, ms: 300, sigma: 0.3, load: 0.6, mix: [1, 1]}
    - {at: 20, load: 3, mix: [1, 0.2]}
- name: idle-streams
  description: 300 silent subscriptions join healthy calls.
  scored: [6, 29]
  kinds:
    - {path: "/items/{number}"}
    - {path: "/events/{number}", cost: 0, headFirst: true, idleMs: 16000}
  stages:
    - {workers: 12, ms: 50, sigma: 0.25, load: 0.5, mix: [1, 0]}
    - {at: 6, mix: [1, 0.5]}
    - {at: 11, mix: [1, 0]}
- name: long-polls
  description: 400 polls of 20 s arrive within 2 s, beside healthy calls.
  scored: [8, 30]
  attempts: 5
  retryMs: 1000
  kinds:
    - {path: "/items/{number}"}
    - {path: "/poll/{number}", cost: 0, idleMs: 20000}
  stages:
    - {workers: 12, ms: 50, sigma: 0.25, load: 0.5, mix: [1, 0]}
    - {at: 8, mix: [1, 1.67]}
    - {at: 10, mix: [1, 0]}
- name: polls-in-overload
  description: Polls of 1 to 9 s share their path with calls that go to three times capacity.
  scored: [25, 60]
  kinds:
    - {path: /api}
    - {path: /api, cost: 0, idleMs: 5000, idleSpread: 0.8}
  stages:
    - {workers: 12, ms: 50, sigma: 0.25, load: 0.5, mix: [1, 0.25]}
    - {at: 20, load: 3, mix: [1, 0]}
- name: mix-shifts
  description: Calls of twenty times the cost go from 2% to 25%, within capacity.
  scored: [8, 30]
  deadline: 3
  kinds:
    - {path: "/orders/{number}"}
    - {path: "/orders/{number}/invoice", cost: 20}
  stages:
    - {workers: 40, ms: 50, sigma: 0.25, load: 0.1125, mix: [0.98, 0.02]}
    - {at: 8, mix: [0.75, 0.25]}
- name: mix-overloads
  description: The same mix then goes to 2.5 times capacity.
  scored: [25, 60]
  deadline: 3
  kinds:
    - {path: "/orders/{word}"}
    - {path: "/orders/{word}/invoice", cost: 20}
  stages:
    - {workers: 40, ms: 50, sigma: 0.25, load: 0.1125, mix: [0.98, 0.02]}
    - {at: 8, mix: [0.75, 0.25]}
    - {at: 19, load: 0.4375}
- name: invented-paths
  description: Instant answers to invented paths outnumber calls that are at three times capacity.
  scored: [15, 45]
  kinds:
    - {path: "/items/{number}"}
    - {path: "/{word}/{word}", cost: 0, idleMs: 0.3}
  stages:
    - {workers: 12, ms: 100, sigma: 0.25, load: 0.6, mix: [1, 0]}
    - {at: 8, load: 3, mix: [1, 3]}
- name: retrying-clients
  description: Clients that retry at once, three times, after a stall of 3 s.
  scored: [14, 30]
  attempts: 4
  stages:
    - {workers: 12, ms: 100, sigma: 0.25, load: 0.8}
    - {at: 8, frozen: true}
    - {at: 11, frozen: false}
- name: uneven-servers
  description: Of three servers one is small and one turns ten times slower, at twice what is left.
  scored: [15, 45]
  deadline: 2
  stages:
    - workers: 27
      ms: 100
      sigma: 0.25
      load: 0.67
      servers: [{workers: 12, slowness: 1}, {workers: 3, slowness: 1}, {workers: 12, slowness: 1}]
    - at: 8
      load: 1.22
      servers: [{workers: 12, slowness: 1}, {workers: 3, slowness: 1}, {workers: 12, slowness: 10}]
- name: black-hole
  description: One of three servers fails every call at once, and the others are overloaded.
  scored: [22, 50]
  errorsAre: FAILED
  stages:
    - workers: 24
      ms: 100
      sigma: 0.25
      load: 0.46
      servers: [{workers: 8, slowness: 1}, {workers: 8, slowness: 1}, {workers: 8, slowness: 1}]
    - at: 5
      servers: [{workers: 8, slowness: 1}, {workers: 8, slowness: 1}, {workers: 8, slowness: 0}]
    - {at: 16, load: 1.5}
- name: slow-work-and-pings
  description: Calls of 3 s, which beside pings look like long polls, are overloaded. Scored once they are told apart.
  scored: [90, 180]
  deadline: 9
  kinds:
    - {path: "/render/{number}"}
    - {path: /ping, cost: 0, idleMs: 2}
  stages:
    - {workers: 20, ms: 3000, sigma: 0.25, load: 0.45, mix: [1, 1.67]}
    - {at: 12, load: 2.7, mix: [1, 0.28]}
- name: slow-work
  description: Four workers that take a second a call, at three times capacity.
  scored: [22, 52]
  deadline: 4
  stages:
    - {workers: 4, ms: 1000, sigma: 0.25, load: 0.5}
    - {at: 10, load: 3}
- name: slow-work-cold
  description: Six workers that take 1.5 s a call are overloaded from the first request.
  scored: [20, 80]
  deadline: 6
  stages: [{workers: 6, ms: 1500, sigma: 0.3, load: 2.5}]
- name: mix-cold
  description: Cheap and costly calls, at 2.5 times capacity from the first request.
  scored: [10, 45]
  deadline: 3
  kinds:
    - {path: "/orders/{number}"}
    - {path: "/orders/{number}/invoice", cost: 15}
  stages: [{workers: 32, ms: 40, sigma: 0.25, load: 0.66, mix: [0.8, 0.2]}]
- name: long-tokens
  description: A model with 24 slots streams for 12 s a call, at twice capacity.
  scored: [50, 170]
  deadline: 2
  kinds: [{path: /chat, headFirst: true, pieces: 150, gapMs: 80}]
  stages:
    - {workers: 24, ms: 400, sigma: 0.3, load: 0.6}
    - {at: 30, load: 2}
- name: fast-errors
  description: Twelve workers with no queue refuse their excess, at three times capacity.
  scored: [11, 25]
  backlog: 0
  stages:
    - {workers: 12, ms: 100, sigma: 0.25, load: 0.42}
    - {at: 5, load: 3}
- name: fails-then-returns
  description: An overloaded service fails every call at once for 6 s.
  scored: [18, 28]
  errorsAre: FAILED
  stages:
    - {workers: 12, ms: 100, sigma: 0.25, load: 0.67}
    - {at: 5, load: 3}
    - {at: 11, errors: 1}
    - {at: 17, errors: 0}
- name: late-work-abandoned
  description: Six workers send the head first, and clients give up soon after a long wait for a permit.
  scored: [12, 26]
  kinds: [{path: "/reports/{number}", headFirst: true}]
  stages:
    - {workers: 6, ms: 200, sigma: 0.25, load: 0.67}
    - {at: 6, load: 3}
- name: tokens-grow
  description: An overloaded model goes from 24 slots to 64.
  scored: [35, 90]
  kinds: [{path: /chat, headFirst: true, pieces: 38, gapMs: 100}]
  stages:
    - {workers: 24, ms: 200, sigma: 0.3, load: 0.6}
    - {at: 9, load: 4}
    - {at: 25, workers: 64}
- name: tokens-shrink
  description: An overloaded model loses half of its 48 slots.
  scored: [35, 90]
  kinds: [{path: /chat, headFirst: true, pieces: 38, gapMs: 100}]
  stages:
    - {workers: 48, ms: 200, sigma: 0.3, load: 0.6}
    - {at: 9, load: 2}
    - {at: 25, workers: 24}
- name: tokens-slower
  description: An overloaded model takes three times as long to its first token.
  scored: [30, 90]
  deadline: 3
  kinds: [{path: /chat, headFirst: true, pieces: 38, gapMs: 100}]
  stages:
    - {workers: 48, ms: 200, sigma: 0.3, load: 0.6}
    - {at: 9, load: 2.5}
    - {at: 25, ms: 600}
