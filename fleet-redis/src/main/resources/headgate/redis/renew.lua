-- Replaces one member's lease on a limit that a fleet shares. See LeaseStore.Claim and Grant for the words.
--
-- The whole limit is one hash. A member's field is "@id" and holds "held need place served expires", where place
-- orders the line for odd permits and served is when its turn began. The other fields sum the members up.
-- A claim costs the same however large the fleet is, except when it renews the plan.
--
-- The rule that keeps the fleet within its limit: a member is on record for all that it may be using, and gets more
-- only from what nobody is on record for. The plan only decides what is fair, so a stale one does no harm.

local key, field = KEYS[1], '@' .. ARGV[1]
local limit, need, want, using = tonumber(ARGV[2]), tonumber(ARGV[3]), tonumber(ARGV[4]), tonumber(ARGV[5])
local known_epoch, life = tonumber(ARGV[6]), tonumber(ARGV[7])

-- Times are in microseconds, on the store's clock alone.
local RECOVERY = 2500000 -- every member that can reach the store renews at least twice in this time
local PLAN_AGE_PER_MEMBER = 500 -- a plan reads every member; this keeps plans to about 1% of the store's time
local SMALL_FLEET = 16 -- up to this many members, every claim renews the plan
local TURN = 1000000 -- with fewer permits than busy members, each keeps its one for this long

local time = redis.call('TIME')
local now = time[1] * 1000000 + time[2]

local function digits(number)
  return string.format('%.0f', number)
end

local function parse(text)
  local held, needs, place, served, expires = string.match(text, '(%d+) (%d+) (%d+) (%d+) (%d+)')
  return {held = held + 0, need = needs + 0, place = place + 0, served = served + 0, expires = expires + 0}
end

local function save(member)
  if member.held == 0 and member.need == 0 then
    redis.call('HDEL', key, field)
  else
    redis.call('HSET', key, field,
      string.format('%d %d %.0f %.0f %.0f', member.held, member.need, member.place, member.served, now + life))
  end
end

-- Shares the limit out, max-min fair: members that need less than the level get their need, and the others the level.
-- What division leaves over goes, one each, to those whose place in line is at most the cutoff.
local function divide(members)
  table.sort(members, function(a, b) return a.need < b.need end)
  local left = limit
  for i, member in ipairs(members) do
    local level = math.floor(left / (#members - i + 1))
    if member.need > level then
      local places = {}
      for j = i, #members do
        places[#places + 1] = members[j].place
      end
      table.sort(places)
      return level, places[left - level * #places] or 0
    end
    left = left - member.need
  end
  return limit, 0
end

-- Drops the members whose lease has lapsed, and counts and divides anew.
local function replan(fleet)
  local members, fields = {}, redis.call('HGETALL', key)
  fleet.held = 0
  for i = 1, #fields, 2 do
    if string.sub(fields[i], 1, 1) == '@' then
      local member = parse(fields[i + 1])
      if member.expires <= now then
        redis.call('HDEL', key, fields[i])
      else
        members[#members + 1] = member
        fleet.held = fleet.held + member.held
      end
    end
  end
  fleet.members, fleet.planned = #members, now
  fleet.level, fleet.cutoff = divide(members)
end

local stored = redis.call('HMGET', key, field, 'epoch', 'recovers', 'held', 'members', 'planned', 'level', 'cutoff')
local fleet = {
  epoch = tonumber(stored[2]) or now,
  recovers = tonumber(stored[3]) or 0,
  held = tonumber(stored[4]) or 0,
  members = tonumber(stored[5]) or 0,
  planned = tonumber(stored[6]) or 0,
  level = tonumber(stored[7]) or limit,
  cutoff = tonumber(stored[8]) or 0,
}

-- A member that knew another epoch shows that the data was lost, and with it the leases of others.
if known_epoch ~= 0 and known_epoch ~= fleet.epoch then
  fleet.recovers = fleet.epoch + RECOVERY
end
local recovering = now >= fleet.epoch and now < fleet.recovers

local me = stored[1] and parse(stored[1]) or {held = 0, need = 0, place = now, served = 0}
if fleet.level == 0 and me.place <= fleet.cutoff and me.served > 0 and now - me.served >= TURN then
  me.place, me.served = now, 0
end
fleet.held = fleet.held - me.held + using
me.held, me.need = using, need
save(me)

if fleet.members <= SMALL_FLEET or math.abs(now - fleet.planned) >= fleet.members * PLAN_AGE_PER_MEMBER then
  replan(fleet)
end

local others = fleet.held - using
local share = fleet.level + (me.place <= fleet.cutoff and 1 or 0)
local permits = math.max(0, math.min(need, share, limit, math.max(using, limit - others)))
if fleet.level >= limit and permits == need then
  local free = math.max(0, limit - others - permits)
  permits = permits + math.min(want - need, math.floor(free / (2 * math.max(1, fleet.members))))
end
if recovering then
  permits = 0
end

if permits > 0 and me.served == 0 then
  me.served = now
end
me.held = math.max(using, permits)
fleet.held = others + me.held
save(me)
redis.call('HSET', key, 'epoch', digits(fleet.epoch), 'recovers', digits(fleet.recovers), 'held', fleet.held,
  'members', fleet.members, 'planned', digits(fleet.planned), 'level', fleet.level, 'cutoff', digits(fleet.cutoff))
redis.call('PEXPIRE', key, digits(life / 1000))

local contended = permits < need or fleet.level < limit or fleet.held * 2 > limit
return {permits, fleet.members, contended and 1 or 0, fleet.epoch, recovering and 1 or 0}
