-- The steps of a turn's life, each atomic. `script.py` puts the key names from `keys.py` above this text.
--
-- A channel has at most one turn with a worker, which keeps its replies in order. A step that is run twice changes
-- nothing the second time, so any process may die at any point and be retried.

local call = redis.call
local steps = {}

local function read_ticket(id)
  local text = call('HGET', TICKETS, id)
  return text and cjson.decode(text)
end

local function write_ticket(id, ticket)
  call('HSET', TICKETS, id, cjson.encode(ticket))
end

-- Let any worker take the channel's next turn, if it has one.
local function offer(channel)
  call('ZREM', HELD, channel)
  local id = call('LINDEX', PENDING .. channel, 0)
  if id then
    call('ZADD', READY, read_ticket(id).rank, channel)
  else
    call('ZREM', READY, channel)
  end
end

local function join_line(id, channel)
  if call('RPUSH', PENDING .. channel, id) == 1 then offer(channel) end
end

-- Returns whether the turn was still waiting.
local function leave_queue(id)
  local ticket = read_ticket(id)
  if not ticket then return false end
  call('HDEL', TICKETS, id)
  call('ZREM', WAITING, id)
  if call('HINCRBY', LOAD, ticket.server, -1) <= 0 then call('HDEL', LOAD, ticket.server) end
  local was_next = call('LINDEX', PENDING .. ticket.channel, 0) == id
  call('LREM', PENDING .. ticket.channel, 1, id)
  if was_next then offer(ticket.channel) end
  return true
end

local function index(key, member, now)
  call('ZADD', key, now, member)
  call('ZREMRANGEBYSCORE', key, '-inf', now - KEEP_SECONDS)
  call('EXPIRE', key, KEEP_SECONDS)
end

local function remember(new)
  call('HSET', TURN .. new.id, 'turn', new.turn, 'channel', new.channel, 'user', new.user, 'reader', new.reader)
  call('EXPIRE', TURN .. new.id, KEEP_SECONDS)
  call('RPUSH', HISTORY .. new.channel, new.id)
  call('EXPIRE', HISTORY .. new.channel, KEEP_SECONDS)
  if new.user ~= '' then index(USER_TURNS .. new.user, new.id, new.now) end
  if new.server ~= '' then index(SERVER_HISTORIES .. new.server, new.parent .. '/' .. new.channel, new.now) end
end

local function publish(id, result)
  local channel, reader = unpack(call('HMGET', TURN .. id, 'channel', 'reader'))
  if not channel then return end
  call('HSET', TURN .. id, 'result', result)
  call('XADD', OUTBOX .. reader, '*', 'turn', id, 'channel', channel)
end

-- Returns the ended turns as a JSON array: joining text here is far cheaper than a hundred replies on the wire.
function steps.history(channel)
  local entries = {}
  for _, id in ipairs(call('LRANGE', HISTORY .. channel, -KEEP_TURNS, -1)) do
    local turn, result = unpack(call('HMGET', TURN .. id, 'turn', 'result'))
    if result then entries[#entries + 1] = '{"turn":' .. turn .. ',"result":' .. result .. '}' end
  end
  return '[' .. table.concat(entries, ',') .. ']'
end

function steps.accept(new)
  if call('EXISTS', TURN .. new.id) == 1 then return 1 end
  local server = new.server ~= '' and new.server or new.channel
  local load = tonumber(call('HGET', LOAD, server) or 0)
  if call('ZCARD', WAITING) >= new.limit or load >= new.limit * SERVER_SHARE then return 0 end
  remember(new)
  -- Each turn that a server already has waiting sets this one back, so a busy server cannot starve the rest.
  write_ticket(new.id, {channel = new.channel, server = server, rank = new.now + load * FAIR_SECONDS, tries = 0})
  call('ZADD', WAITING, new.now, new.id)
  call('HINCRBY', LOAD, server, 1)
  if not new.spoken then join_line(new.id, new.channel) end
  return 1
end

-- A spoken turn joins its channel's line only once it has words, so that typed turns never wait for it.
function steps.heard(new)
  if not read_ticket(new.id) or call('EXISTS', TURN .. new.id) == 0 then return end
  if call('HSETNX', TURN .. new.id, 'heard', 1) == 0 then return end
  call('HSET', TURN .. new.id, 'turn', new.turn)
  join_line(new.id, new.channel)
end

function steps.volunteer(new)
  if call('EXISTS', TURN .. new.id) == 1 then return end
  remember(new)
  publish(new.id, new.result)
end

-- Claims run on Redis's clock, which all workers share.
local function server_time()
  local time = call('TIME')
  return time[1] + time[2] / 1e6
end

function steps.has_work()
  for _, channel in ipairs(call('ZRANGEBYSCORE', HELD, '-inf', server_time())) do offer(channel) end
  return call('EXISTS', READY)
end

function steps.claim(wish)
  steps.has_work()
  local claims = {}
  for _, channel in ipairs(call('ZRANGE', READY, 0, wish.most - 1)) do
    local id = call('LINDEX', PENDING .. channel, 0)
    local ticket, turn = read_ticket(id), call('HGET', TURN .. id, 'turn')
    -- A turn that a dead worker held may be what killed it, so it travels alone.
    local suspect = ticket.tries > 0
    if not turn then
      leave_queue(id)
    elseif not suspect or #claims == 0 then
      ticket.tries = ticket.tries + 1
      write_ticket(id, ticket)
      call('ZREM', READY, channel)
      call('ZADD', HELD, server_time() + wish.seconds, channel)
      claims[#claims + 1] =
        '{"turn":' .. turn .. ',"tries":' .. ticket.tries .. ',"entries":' .. steps.history(channel) .. '}'
      if suspect then break end
    end
  end
  return '[' .. table.concat(claims, ',') .. ']'
end

function steps.put_back(wish)
  for _, id in ipairs(wish.ids) do
    local ticket = read_ticket(id)
    if ticket then
      ticket.tries, ticket.rank = math.max(ticket.tries - 1, 0), wish.rank
      write_ticket(id, ticket)
      offer(ticket.channel)
    end
  end
end

function steps.finish(results)
  for _, pair in ipairs(results) do
    if leave_queue(pair[1]) then publish(pair[1], pair[2]) end
  end
end

function steps.erase(ids)
  local erased = 0
  for _, id in ipairs(ids) do
    leave_queue(id)
    local channel, user, message = unpack(call('HMGET', TURN .. id, 'channel', 'user', 'message'))
    if channel then
      call('LREM', HISTORY .. channel, 1, id)
      call('ZREM', USER_TURNS .. user, id)
    end
    if message then call('DEL', SENT .. message) end
    erased = erased + call('DEL', TURN .. id)
  end
  return erased
end

-- Returns the id and result of each turn that came after one of these in its channel.
function steps.successors(ids)
  local found, seen = {}, {}
  for _, id in ipairs(ids) do
    local channel = call('HGET', TURN .. id, 'channel')
    local place = channel and call('LPOS', HISTORY .. channel, id)
    for _, later in ipairs(place and call('LRANGE', HISTORY .. channel, place + 1, -1) or {}) do
      local result = not seen[later] and call('HGET', TURN .. later, 'result')
      if result then found[#found + 1], seen[later] = {later, result}, true end
    end
  end
  return found
end

function steps.rewrite(results)
  for _, pair in ipairs(results) do
    if call('EXISTS', TURN .. pair[1]) == 1 then call('HSET', TURN .. pair[1], 'result', pair[2]) end
  end
end

function steps.begin_sending(id)
  local turn, result = unpack(call('HMGET', TURN .. id, 'turn', 'result'))
  if not result then return nil end
  return {turn, result, call('HINCRBY', TURN .. id, 'sends', 1)}
end

-- History is cut only behind a delivered turn, so that a backlog of replies is never cut short.
function steps.end_sending(sent)
  if call('EXISTS', TURN .. sent.id) == 0 then return end
  call('HSET', TURN .. sent.id, 'result', sent.result)
  if sent.message ~= '' then
    call('HSET', TURN .. sent.id, 'message', sent.message)
    call('SET', SENT .. sent.message, sent.id, 'EX', KEEP_SECONDS)
  end
  local key = HISTORY .. sent.channel
  while call('LLEN', key) > KEEP_TURNS and call('LINDEX', key, 0) ~= sent.id do
    steps.erase({call('LPOP', key)})
  end
end

return steps[ARGV[1]](cjson.decode(ARGV[2]))
