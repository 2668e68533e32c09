-- wrk script: POSTs the lines of a file round-robin and prints a one-line JSON summary.
local requests, index = {}, 0
local threads = {}
failure_count = 0

function setup(thread)
  table.insert(threads, thread)
end

function init(args)
  for body in io.lines(args[1]) do
    table.insert(requests, wrk.format("POST", nil, { ["Content-Type"] = "application/json" }, body))
  end
end

function request()
  index = index % #requests + 1
  return requests[index]
end

function response(status, _, body)
  if status ~= 200 or body:find('"errors"', 1, true) then
    if failure_count < 5 then io.stderr:write(status, " ", body:sub(1, 300), "\n") end
    failure_count = failure_count + 1
  end
end

function done(summary, latency)
  local errors = summary.errors
  print(string.format(
    '{"requests": %d, "seconds": %f, "p99": %f, "failed": %d}',
    summary.requests, summary.duration / 1e6, latency:percentile(99) / 1e3,
    threads[1]:get("failure_count") + errors.connect + errors.read + errors.write + errors.timeout
  ))
end
