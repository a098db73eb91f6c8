-- Takes what one member has let through from the fleet's token buckets, and returns what each has left.
--
-- Each bucket comes as two keys, its own and its limit's, and four arguments: the tokens, the seconds over which
-- they were taken, the tokens that come a second, and the burst.
-- A bucket is a hash of its tokens and when they were counted. It expires when it is full, as an absent one is.

local MOST_NEW_KEYS = 100000 -- for one limit, in the time that a bucket takes to fill
local LONGEST = 4e10 -- milliseconds, a little over a year

local time = redis.call('TIME')
local now = time[1] + time[2] / 1000000

local function expire(key, seconds)
  redis.call('PEXPIRE', key, string.format('%.0f', math.min(LONGEST, math.ceil(seconds * 1000) + 1)))
end

-- Clients choose their keys, so they must not be able to fill the store.
local function has_room(limit, seconds)
  local count = tonumber(redis.call('HMGET', limit, 'new')[1]) or 0
  if count >= MOST_NEW_KEYS then
    return false
  end
  redis.call('HSET', limit, 'new', count + 1)
  if count == 0 then
    expire(limit, seconds)
  end
  return true
end

local left = {}
for i = 1, #KEYS / 2 do
  local key, limit = KEYS[2 * i - 1], KEYS[2 * i]
  local taken, seconds = tonumber(ARGV[4 * i - 3]), tonumber(ARGV[4 * i - 2])
  local rate, burst = tonumber(ARGV[4 * i - 1]), tonumber(ARGV[4 * i])
  local stored = redis.call('HMGET', key, 'tokens', 'at')
  -- A full bucket went on filling while the tokens were taken.
  local tokens = burst + seconds * rate
  if stored[1] then
    tokens = math.min(tokens, stored[1] + math.max(0, now - stored[2]) * rate)
  end
  tokens = math.min(burst, tokens - taken)
  if stored[1] or has_room(limit, burst / rate) then
    redis.call('HSET', key, 'tokens', string.format('%.6f', tokens), 'at', string.format('%.6f', now))
    expire(key, (burst - tokens) / rate)
  end
  left[i] = math.floor(tokens + 0.5)
end
return left
